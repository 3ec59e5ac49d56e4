package text

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEnglish(t *testing.T) {
	for _, text := range []string{
		"", "ok", "Nice tone.", "5/5", "👍👍", "A+++", "gr8 thx", "Awsome prodcut", "Wacoal bra", "La Quinta rocks", "Las Vegas",
		"Casa de la Playa rocks", "Great café décor", `¯\_(ツ)_/¯`, "𝐆𝐫𝐞𝐚𝐭 𝐩𝐫𝐢𝐜𝐞", "The 麻婆豆腐 was superb", "Très bien! We loved the room.",
	} {
		assert.True(t, English(text), text)
	}
	for _, text := range []string{
		"Schnell und einfach", "Virker ikke på SE", "Muy bueno", "Godt at vi kan udnytte teknologi til at afdække smittespredning",
		"Ottimo albergo, personale molto gentile",
		"Hôtel très bien situé mais la chambre est petite", "Приложение вылетает на iPhone", "很好用",
	} {
		assert.False(t, English(text), text)
	}
}
