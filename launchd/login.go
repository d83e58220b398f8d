package launchd

// Item opens the menu at login. Installing and uninstalling it start and stop nothing, since the menu itself does both.
type Item struct {
	file     definition
	template string
	job      job
}

// LoginItem returns the item for the menu's program and an eki folder, installed or not.
func LoginItem(program, home string) Item {
	return itemOf(currentAccount(home), program)
}

func itemOf(a account, program string) Item {
	label := "dev.eki.login" + a.suffix()
	j := job{Label: label, Program: program, Home: a.home}
	if a.mac {
		return Item{a.agentFile(label), "menu.plist", j}
	}
	return Item{a.configFile("autostart", label+".desktop"), "menu.desktop", j}
}

// Installed reports whether the menu opens at login.
func (i Item) Installed() bool { return i.file.exists() }

// Install makes the menu open at login.
func (i Item) Install() error {
	content, err := i.job.fill(i.template)
	if err != nil {
		return err
	}
	return i.file.write(content)
}

// Uninstall undoes Install.
func (i Item) Uninstall() error { return i.file.remove() }
