package assets

import "embed"

// Pages holds the templates, styles and scripts of the board and the review page.
//
//go:embed pages
var Pages embed.FS
