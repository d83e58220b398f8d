package icons

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// shape gives a point's distance from its edge, negative inside. The canvas runs from -1 to 1.
type shape func(x, y float64) float64

func disc(radius float64) shape {
	return func(x, y float64) float64 { return math.Hypot(x, y) - radius }
}

func ring(radius, pen float64) shape {
	return func(x, y float64) float64 { return math.Abs(math.Hypot(x, y)-radius) - pen }
}

func line(x0, y0, x1, y1, pen float64) shape {
	dx, dy := x1-x0, y1-y0
	return func(x, y float64) float64 {
		along := min(max(((x-x0)*dx+(y-y0)*dy)/(dx*dx+dy*dy), 0), 1)
		return math.Hypot(x-x0-along*dx, y-y0-along*dy) - pen
	}
}

func roundedSquare(half, corner float64) shape {
	return func(x, y float64) float64 {
		return math.Hypot(max(math.Abs(x)-half+corner, 0), max(math.Abs(y)-half+corner, 0)) - corner
	}
}

func scaled(factor float64, s shape) shape {
	return func(x, y float64) float64 { return factor * s(x/factor, y/factor) }
}

func union(parts []shape) shape {
	return func(x, y float64) float64 {
		nearest := math.Inf(1)
		for _, part := range parts {
			nearest = min(nearest, part(x, y))
		}
		return nearest
	}
}

type layer struct {
	shape  shape
	colour color.Color
}

func (l layer) drawOn(canvas *image.RGBA) {
	mask := image.NewAlpha(canvas.Rect)
	size := canvas.Rect.Dx()
	pixel := 2 / float64(size)
	for i := range mask.Pix {
		distance := l.shape((float64(i%size)+0.5)*pixel-1, (float64(i/size)+0.5)*pixel-1)
		mask.Pix[i] = uint8(255 * min(max(0.5-distance/pixel, 0), 1))
	}
	draw.DrawMask(canvas, canvas.Rect, image.NewUniform(l.colour), image.Point{}, mask, image.Point{}, draw.Over)
}
