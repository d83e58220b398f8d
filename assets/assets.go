// Package assets holds the files that are built into eki: prompts, skills, pages and icons.
package assets
