//go:build cgo

package main

import (
	"eki/app/mac"
	"eki/app/menu"
)

func newDesktop() (menu.Desktop, error) { return mac.New() }
