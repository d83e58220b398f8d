/** @type {(items: {price: number, count: number}[]) => number} */
exports.total = (items) => items.reduce((sum, item) => sum + item.price, 0);
