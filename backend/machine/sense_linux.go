package machine

import "os"

const systemCaffeinate = ""

func sense() Reading { return senseLinux(os.DirFS("/")) }
