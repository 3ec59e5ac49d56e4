package demo

import "math/rand/v2"

// remark is something that happened to a buyer, or that one wants. Most of its wordings have no opinion word.
type remark struct {
	chance  float64 // in a review
	stars   int     // that it adds
	clauses []string
}

var remarks = []remark{
	{0.025, -2, []string{
		"I was {charged|billed} twice {for one order|for the same order|for a single pair}",
		"they {charged|billed} {my card|me} twice{| and I am still waiting for the money}",
		"my card was charged {twice|two times}{| for this order}",
	}},
	{0.03, -1, []string{
		"the {charging |USB |}cable was missing from the box",
		"there was no {charging |USB |}cable in the box",
		"{mine|my pair|the box} {came|arrived} without the {charging |USB |}cable",
	}},
	{0.03, 0, []string{
		"please {add|offer|make} more colours{| than black}",
		"I wish they came in {more|other|different} colours",
		"it would be nice to have {more|other} colours{| to choose from}",
	}},
	{0.02, 0, []string{
		"please add a way to {connect to|pair with} two devices at once",
		"I wish they could {connect to|pair with} two devices {at once|at the same time}",
	}},
	{0.04, 0, []string{
		"they block out {all the|every bit of} noise {on the train|on a plane|in the office}",
		"they {block|shut} out the noise {of the street|of the engines|around me} completely",
	}},
}

// newProblem begins at NewProblemFrom, on every item.
var newProblem = remark{0.3, -2, []string{
	"they {will not|won't} {turn|switch|power} on {since|after} the {firmware|latest firmware|new firmware} update",
	"{since|after} the {firmware|latest firmware|new firmware} update they {will not|won't|no longer} {turn|switch|power} on",
}}

// drawRemark returns the remark that a review makes, if any.
func drawRemark(random *rand.Rand, lately bool) *remark {
	if lately && random.Float64() < newProblem.chance {
		return &newProblem
	}
	for i := range remarks {
		if random.Float64() < remarks[i].chance {
			return &remarks[i]
		}
	}
	return nil
}
