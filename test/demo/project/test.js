const got = require("./total").total([{ price: 250, count: 4 }]);
console.log(got === 1000 ? "ok" : `FAIL: four items at 250 came to ${got}, not 1000`);
process.exitCode = got === 1000 ? 0 : 1;
