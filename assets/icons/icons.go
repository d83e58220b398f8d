// Package icons draws eki's mark, a station on a line, at any size.
package icons

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
)

// State is what the menu bar's icon says.
type State string

// Held is work waiting for room on the machine.
const (
	Idle        State = "idle"
	Working     State = "working"
	Paused      State = "paused"
	Held        State = "held"
	Unreachable State = "unreachable"
)

// The menu bar shows 16 points.
const statusPixels = 64

// Template returns a black PNG, which macOS tints to suit the menu bar.
func Template(state State) []byte {
	return paint(statusPixels, layer{mark(state), color.NRGBA{A: opacity(state)}})
}

// Coloured returns a PNG that shows on light and dark panels alike.
func Coloured(state State) []byte {
	return paint(statusPixels, layer{mark(state), color.NRGBA{R: 0x1f, G: 0xa8, B: 0x8c, A: opacity(state)}})
}

// App returns the application's icon as a square PNG.
func App(pixels int) []byte {
	white := color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
	return paint(pixels,
		layer{roundedSquare(0.805, 0.36), color.NRGBA{R: 0x0f, G: 0x5c, B: 0x52, A: 0xff}},
		layer{scaled(0.62, mark(Idle)), white},
		layer{disc(0.2), color.NRGBA{R: 0xff, G: 0xc8, B: 0x57, A: 0xff}},
	)
}

func opacity(state State) uint8 {
	if state == Unreachable {
		return 0x80
	}
	return 0xff
}

func mark(state State) shape {
	const pen = 0.1
	parts := []shape{ring(0.66, pen), line(-0.9, 0, -0.7, 0, pen), line(0.7, 0, 0.9, 0, pen)}
	switch state {
	case Working:
		parts = append(parts, disc(0.38))
	case Paused:
		parts = append(parts, line(-0.18, -0.24, -0.18, 0.24, pen), line(0.18, -0.24, 0.18, 0.24, pen))
	case Held:
		parts = append(parts, line(0, -0.32, 0, 0.04, 0.08), line(0, 0.04, 0.24, 0.18, 0.08))
	case Unreachable:
		parts = append(parts, line(-0.76, 0.76, 0.76, -0.76, pen))
	}
	return union(parts)
}

func paint(pixels int, layers ...layer) []byte {
	canvas := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	for _, l := range layers {
		l.drawOn(canvas)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, canvas) // a buffer takes any write
	return file.Bytes()
}
