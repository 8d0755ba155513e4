// Command art makes skirmish's pictures and sounds, in the folder assets. Run it with go generate.
package main

import (
	"bytes"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"
)

func main() {
	for name, picture := range pictures() {
		var file bytes.Buffer
		encoder := png.Encoder{CompressionLevel: png.BestCompression}
		if err := encoder.Encode(&file, picture); err != nil {
			log.Fatal(err)
		}
		save(name+".png", file.Bytes())
	}
	for name, samples := range sounds() {
		save(name+".wav", wav(samples))
	}
}

func save(name string, content []byte) {
	if err := os.WriteFile(filepath.Join("assets", name), content, 0o644); err != nil {
		log.Fatal(err)
	}
}

func pictures() map[string]image.Image {
	return map[string]image.Image{
		"grass":    grass(),
		"road":     tiles(96, road),
		"water":    tiles(96, water),
		"fog":      tiles(32, fog),
		"bridge":   sheet(240, 120, bridge),
		"scenery":  standing(112, oak(leaf), oak(lime), oak(amber), pine(1), pine(0.8), rocks, bush, stump),
		"litter":   sheet(32, 32, tuft, flowers(cream), flowers(gold), flowers(rose), pebbles, mushrooms, reeds, lily),
		"worker":   tinted(72, append(poses(worker(false)), poses(worker(true))...)...),
		"soldier":  tinted(72, poses(soldier)...),
		"archer":   tinted(72, poses(archer)...),
		"keep":     tinted(224, stages(50, keep)...),
		"barracks": tinted(176, stages(42, barracks)...),
		"tower":    tinted(176, stages(24, tower)...),
		"mine":     tinted(160, mine),
		"effects":  sheet(32, 32, arrow, spark, puff, coin, ring, swords, pennant, bones),
		"glow":     glow(),
		"title":    sheet(440, 90, title),
		"board":    sheet(720, 400, panel(720, 400)),
		"frame":    sheet(244, 180, frame),
		"strip":    sheet(380, 48, panel(380, 48)),
		"card":     sheet(80, 100, panel(80, 100)),
		"button":   sheet(240, 52, button),
	}
}
