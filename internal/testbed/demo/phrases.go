package demo

// phrases are templates for one side of a subject. See pick for their braces.
type phrases struct{ titles, clauses []string }

type aspect struct {
	good              float64 // the share of items that are good at it
	weight            float64 // how much it matters to people, up to 1
	praise, complaint phrases
}

func (a *aspect) words(pleased bool) phrases {
	if pleased {
		return a.praise
	}
	return a.complaint
}

const battery = 0 // in aspects

var aspects = [...]aspect{
	{
		good: 0.7, weight: 0.9,
		praise: phrases{[]string{"{great|excellent|impressive|amazing} battery"}, []string{
			"the battery is {excellent|great|impressive|fantastic}{| and gets me through a week of commuting|, even with the volume up}",
			"I {love|really like} the battery, which I only charge {on Sundays|once a week|between trips}",
			"the battery was still {strong|good} after {a flight to Lisbon|three days at the office|a weekend of camping}",
			"they have {an excellent|a great|a reliable} battery{| for the size| for long trips}",
		}},
		complaint: phrases{[]string{"{terrible|poor|disappointing|weak} battery"}, []string{
			"the battery is {terrible|poor|weak|disappointing}{| and needs a charge by lunchtime|, nowhere near what the box says}",
			"the battery {is not good enough|is too weak} for {a working day|a long flight|my commute}",
			"after {two weeks|a month|the last update} the battery became {unreliable|useless|awful}",
			"I get about {two|three|four} hours from this {weak|awful|poor} battery",
		}},
	},
	{
		good: 0.85, weight: 1,
		praise: phrases{[]string{"{great|superb|beautiful|amazing} sound"}, []string{
			"the sound is {clear|rich|warm|crisp}{| and balanced| and detailed| at any volume}",
			"I {love|really enjoy} the sound{|, especially on jazz| with acoustic music}",
			"the bass is {deep|tight|punchy} and the sound is {clean|natural|wonderful}",
			"you get {superb|excellent|great} sound {straight out of the box|for music and films alike|from such a small pair}",
		}},
		complaint: phrases{[]string{"{muddy|tinny|poor|disappointing} sound"}, []string{
			"the sound is {muddy|tinny|harsh|dull}{| and flat| at high volume|, like a radio in the next room}",
			"the bass is {weak|boomy|muddy} and the sound is {thin|poor|lifeless}",
			"the sound {isn't|is not} {clear|good|great}{| on podcasts|, whatever setting I try}",
			"I was disappointed by the {harsh|muffled|thin} sound",
		}},
	},
	{
		good: 0.7, weight: 0.8,
		praise: phrases{[]string{"{comfortable|perfect|great} fit"}, []string{
			"the fit is {comfortable|perfect|secure|great}{|, even with glasses| on long runs| after a whole day at my desk}",
			"the cushions are {soft|plush|comfortable} and the fit is {snug|perfect|good}",
			"I {love|like} the {soft|plush} cushions",
			"they have a {very |really |}{comfortable|secure} fit{| for a big head| for small ears}",
		}},
		complaint: phrases{[]string{"{uncomfortable|painful|poor} fit"}, []string{
			"the fit is {uncomfortable|too tight|awkward|painful}{| after an hour| with glasses}",
			"the cushions are {stiff|hot|scratchy} and the fit is {poor|uncomfortable}",
			"the fit {isn't|is not} {comfortable|secure}{| when I run| for more than half an hour}",
		}},
	},
	{
		good: 0.4, weight: 0.9,
		praise: phrases{[]string{"{solid|reliable|stable} connection"}, []string{
			"the connection is {stable|reliable|solid|strong}{|, even two rooms away| on a crowded train}",
			"pairing was {easy|quick|painless} and the connection is {steady|reliable|flawless}",
			"I get a {stable|solid|reliable} connection with {my phone|my laptop|both phone and tablet}",
		}},
		complaint: phrases{[]string{"{unreliable|flaky|terrible} connection"}, []string{
			"the connection is {unreliable|flaky|unstable|terrible}{| with my phone in my pocket| and cuts out at every crossing| outdoors}",
			"pairing is {slow|frustrating|difficult} and the connection is {weak|spotty|poor}",
			"the connection {isn't|is never} {stable|reliable}{| with my laptop| at the gym}",
			"I am tired of the {flaky|unreliable|choppy} connection",
		}},
	},
	{
		good: 0.75, weight: 0.6,
		praise: phrases{[]string{"{great|fair|unbeatable} price"}, []string{
			"the price is {fair|reasonable|great|unbeatable}{| for what you get| next to the big names}",
			"I got them at a {great|good|very reasonable} price{| in the spring sale| with a voucher}",
			"the cost is {reasonable|fair|great}{| for what you get| next to the big names}",
		}},
		complaint: phrases{[]string{"{steep|ridiculous} price"}, []string{
			"the price is {too high|steep|ridiculous|unreasonable}{| for what you get| for so much plastic}",
			"the cost is {too high|steep|unreasonable}{| for what you get| next to my last pair}",
		}},
	},
	{
		good: 0.4, weight: 0.5,
		praise: phrases{[]string{"{clear|great|excellent} microphone"}, []string{
			"the microphone is {clear|excellent|good|great}{| on calls|, even on a windy street| in meetings}",
			"my {colleagues|parents|clients} say the microphone {sounds|is} {clear|great|natural}",
			"the microphone works {well|perfectly}{| for video calls| in the car}",
		}},
		complaint: phrases{[]string{"{useless|poor|awful} microphone"}, []string{
			"the microphone is {muffled|useless|poor|awful}{| outdoors| on calls|, so I have to repeat myself}",
			"my {colleagues|parents|clients} say the microphone {sounds|is} {terrible|muffled|distorted}",
			"the microphone {isn't|is not} {good|clear} enough for {work|meetings|phone calls}",
		}},
	},
	{
		good: 0.55, weight: 0.7,
		praise: phrases{[]string{"{sturdy|solid} headband"}, []string{
			"the headband {is|feels} {sturdy|solid|durable}{| and has survived my toddler| after months in a backpack}",
			"the hinges are {solid|smooth|strong} and the headband feels {sturdy|durable}",
		}},
		complaint: phrases{[]string{"{flimsy|fragile} headband"}, []string{
			"the headband {is|feels} {flimsy|fragile|cheap}{| and creaks when I turn my head|, and mine already has a crack}",
			"the hinges are {loose|flimsy|weak} and the headband {isn't sturdy|feels brittle}",
		}},
	},
	{
		good: 0.3, weight: 0.35,
		praise: phrases{[]string{"{handy|great} app"}, []string{
			"the app is {simple|intuitive|handy|easy to use}{| and remembers my settings| on both our phones}",
			"I {like|love} the app{|, above all its equaliser}",
		}},
		complaint: phrases{[]string{"{buggy|annoying} app"}, []string{
			"the app is {buggy|slow|confusing|clunky}{| and forgets my settings| and wants an account for everything}",
			"I {hate|dislike} the app{|, which logs me out every week}",
			"you have to use a {clunky|buggy|confusing} app to change anything",
		}},
	},
	{
		good: 0.8, weight: 0.25,
		praise: phrases{[]string{"{nice|lovely} case"}, []string{
			"the case is {compact|nice|sturdy|handy}{| and slips into a coat pocket| for travel}",
			"they come with a {nice|beautiful|sturdy} case",
		}},
		complaint: phrases{[]string{"{bulky|cheap} case"}, []string{
			"the case is {bulky|flimsy|ugly|cheap}{| and takes up half my bag|, with a zip that sticks}",
		}},
	},
	{
		good: 0.75, weight: 0.4,
		praise: phrases{[]string{"{fast|quick} delivery", "{helpful|excellent} support"}, []string{
			"delivery was {fast|quick|prompt}{| and came a day early|, even just before the holidays}",
			"support was {helpful|friendly|excellent} when I {lost a cable|had a question|needed a spare part}",
		}},
		complaint: phrases{[]string{"{slow|terrible} delivery", "{unhelpful|useless} support"}, []string{
			"delivery was {slow|late|terrible}{| and took three weeks|, and the box was left in the rain}",
			"support was {unhelpful|rude|useless} when I {asked for a refund|wrote to them|rang about the warranty}",
		}},
	},
}

var openings = []string{
	"I bought these for {my commute|the gym|work calls|a long trip|my daughter|my husband|studying}",
	"I have had them for {a week|two weeks|a month|three months|half a year}{| now}",
	"This is my {second|third|fourth} pair of headphones",
	"I {wear|use} them {every day|most evenings|on the train|at my desk|while walking the dog}",
	"These replaced a pair that I {left on a bus|had for six years|gave to my son}",
	"{A friend|My brother|Someone at work} told me about this model",
}

// overalls are for one or two stars, for three, and for four or five.
var overalls = [3]phrases{
	{
		[]string{"Not for me", "Sent them back", "{Very |}disappointing", "Look elsewhere", "Expected more"},
		[]string{"I {am returning them|sent them back|will not buy these again}", "Overall they are {disappointing|a letdown}", "Save your money"},
	},
	{
		[]string{"Mixed feelings", "Some hits, some misses", "Almost there", "They will do"},
		[]string{"I will keep them for now", "They are {okay|decent|fine} for {casual use|a spare pair}", "I am still in two minds"},
	},
	{
		[]string{"Love them", "{Very |}happy with these", "A keeper", "Would buy again", "Just what I needed"},
		[]string{"I {love|recommend} them", "I would buy them again", "They are {great|excellent|wonderful}", "I have ordered a second pair"},
	},
}
