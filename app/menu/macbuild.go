package menu

import (
	"errors"
	"runtime/debug"
	"slices"
	"strings"
)

// Since Go 1.25 small slices may live on the stack, where darwinkit v0.5.0 leaves libffi pointing at them.
const darwinkitFlag = "-d=variablemakethreshold=0"

// CheckMacBuild refuses a build without the compiler flag that keeps darwinkit from aborting.
func CheckMacBuild(build *debug.BuildInfo) error {
	if build != nil && slices.ContainsFunc(build.Settings, func(s debug.BuildSetting) bool {
		flags, everywhere := strings.CutPrefix(s.Value, "all=")
		return s.Key == "-gcflags" && everywhere && slices.Contains(strings.Fields(flags), darwinkitFlag)
	}) {
		return nil
	}
	return errors.New("this build lacks -gcflags=all=" + darwinkitFlag + " and would crash; build it with `make app`")
}
