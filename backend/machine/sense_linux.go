package machine

import "os"

func sense() Reading { return senseLinux(os.DirFS("/")) }
