package main

import (
	"eki/app/menu"
	"eki/app/menu/dialogs"
)

func newDesktop() (menu.Desktop, error) { return dialogs.New() }
