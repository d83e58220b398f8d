// Command icns writes Eki.app's icon file to standard output.
package main

import (
	"encoding/binary"
	"log"
	"os"

	"eki/assets/icons"
)

func main() {
	sizes := []struct {
		tag    string
		pixels int
	}{{"ic11", 32}, {"ic12", 64}, {"ic07", 128}, {"ic08", 256}, {"ic09", 512}, {"ic10", 1024}}
	var images []byte
	for _, size := range sizes {
		images = append(images, chunk(size.tag, icons.App(size.pixels))...)
	}
	if _, err := os.Stdout.Write(chunk("icns", images)); err != nil {
		log.Fatal(err)
	}
}

// chunk frames content; the length counts the 8 bytes of the frame.
func chunk(tag string, content []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte(tag), uint32(8+len(content))), content...)
}
