package reviews

import (
	"slices"
	"strings"
)

// fit is how well a column suits a role. The best is taken, if it reaches lastResort.
type fit int

const (
	unfit      fit = 0
	mention    fit = 10  // not taken, but worth telling the user of
	lastResort fit = 20  // a usual name over the wrong kind of cells, or over none
	possible   fit = 40  // by its cells alone, or by a loose name
	likely     fit = 60  // by its words and its cells
	remembered fit = 120 // taken in an earlier file of the layout
	usual      fit = 200 // less ten for each rank of usualNames
)

func when(holds bool, f fit) fit {
	if holds {
		return f
	}
	return unfit
}

// fit judges a column for a role, given the roles that are settled already.
func (m *mapping) fit(role Role, c *column) fit {
	f := unfit
	switch named := c.isUsual && c.usual.role == role; {
	case named && role == Text && c.usual.rank > 0:
		f = m.fitLooseText(c)
	case named && role == Title && m.namesTheItem(c):
	case named && role == Time && c.mostly(func(v string) bool { return strings.HasSuffix(v, " ago") }): // of an unknown day
	case named:
		f = usual - fit(10*c.usual.rank)
		if m.earlier[role.String()] != c.name && !m.holdsItsKind(role, c) {
			f = lastResort + f/40
		}
		// "review_date" is surer than "date".
		f += when(len(c.words) > 1 && strings.Contains(fold(c.name), "review") && c.words.has(ofReview), 2)
	case role == Item && c.isUsual && c.usual.role == ItemName:
		f = when(!c.empty(), remembered+20-fit(10*c.usual.rank))
	case !c.empty() && (!c.isUsual || role == ItemName || role == Item):
		f = m.guess(role, c)
	}
	switch {
	case c.name == "": // as the index that pandas writes
		return unfit
	case c.ofDump && (role == Time || role == Updated): // the day of the export, which would change every review every night
		return min(f, mention)
	case m.earlier[role.String()] == c.name:
		return max(f, remembered) + 3
	case c.inPath && role == Time: // as often the day of the load as that of the review
		return min(f, possible-1)
	case c.inPath && f > lastResort:
		return f - 4
	}
	return f
}

// holdsItsKind reports whether a column with a usual name bears it out.
func (m *mapping) holdsItsKind(role Role, c *column) bool {
	switch {
	case c.sample == nil, role == Title: // many reviews have none
		return true
	case role == Text:
		return !c.empty() && !c.mostly(isNumber)
	case role == Rating:
		return c.mostly(isRating) && !m.isAverage(c)
	case role == Time:
		return c.dated() && (c.words.has(ofReview|ofPosting) || !c.oneMoment() || !slices.ContainsFunc(m.columns, func(other *column) bool {
			return other != c && (other.usual.role == Time || guessTime(other) >= likely) && other.dated() && !other.oneMoment()
		}))
	}
	return !c.empty()
}

// isAverage reports whether a column holds figures such as 4.3 beside another that holds each reviewer's whole stars.
func (m *mapping) isAverage(c *column) bool {
	return c.mostly(isFraction) && slices.ContainsFunc(m.columns, func(other *column) bool {
		return other.words.is(ofStars, ofScore|ofReview|ofPerson) && other.mostly(isRating) && !slices.ContainsFunc(other.values, isFraction)
	})
}

// guess judges a column whose name is not a usual one for the role.
func (m *mapping) guess(role Role, c *column) fit {
	w := c.words
	switch role {
	case Text:
		return m.guessText(c)
	case Title:
		return when(w.is(ofTitle, ofReview|ofText|ofPerson) && (w.has(ofReview) || !w.has(ofPerson)) && c.mostly(isWords), likely)
	case Rating:
		return guessRating(c)
	case Item:
		return m.guessItem(c)
	case ItemName:
		item := m.column(Item)
		if item == nil || c.isUsual && c.usual.role == Item {
			return unfit
		}
		return when(m.namesTheItem(c) || m.guessName(c) >= likely && c.follows(item) || c == item && m.guessName(c) >= possible, likely)
	case User:
		return m.guessUser(c)
	case Time:
		return guessTime(c)
	case Updated:
		return when(w.is(ofEdit, ofTime|ofReview) && c.dated(), likely+when(!c.mostly(isNumber), 1))
	default:
		return when(w.is(ofKey, ofReview) && w.has(ofReview) && c.distinct()*2 > len(c.values) && !strings.Contains(fold(c.name), "number"), likely)
	}
}

// fitLooseText judges names such as "description", which may be the product's, and "response", which may be the shop's.
func (m *mapping) fitLooseText(c *column) fit {
	name := fold(c.name)
	description, response := strings.HasSuffix(name, "description"), strings.HasSuffix(name, "response")
	switch {
	case !description && !response:
		return max(lastResort, when(m.holdsItsKind(Text, c), usual-10))
	case slices.ContainsFunc(m.columns, func(other *column) bool {
		return other.usual == meaning{Text, 0} && other.isUsual && !other.mostly(isNumber) || m.sideOf(other) != ""
	}):
		return unfit
	case response, c.empty():
		return lastResort
	case m.describesTheItem(c):
		return unfit
	}
	return possible
}

// describesTheItem reports whether a column is the same in all rows of an item, in a file that is not plainly one of reviews.
func (m *mapping) describesTheItem(c *column) bool {
	item := m.column(Item)
	if item == nil || !c.follows(item) {
		return false
	}
	priced := slices.ContainsFunc(m.columns, func(other *column) bool { return strings.Contains(fold(other.name), "price") })
	person := m.column(User) != nil && m.column(User).isUsual
	return item.repeats() || !person && (m.roles[Rating] == absent && m.roles[Time] == absent || priced)
}

func (m *mapping) guessText(c *column) fit {
	question := strings.HasSuffix(c.name, "?")
	written := c.words.has(ofReview) || c.words.has(ofText) && !strings.HasSuffix(fold(c.name), "description") // by a person, not of one
	switch w := c.words; {
	case w.has(ofOther|ofOrder|ofLink) && !question, w.has(ofTitle | ofName), m.sideOf(c) != "":
		return unfit
	case w.is(ofText|ofReview, ofPerson|ofScore|ofPosting) && (written || !w.has(ofPerson)):
		return max(when(c.prose(), likely+10), when(c.mostly(isWords) && !c.dated(), possible-1))
	case !c.prose(), !question && (w.has(ofTime) || w.has(ofThing|ofGroup) && !w.has(ofReview) || w.has(ofPerson) && !written):
		return unfit
	case w.has(ofText | ofReview):
		return likely
	}
	// The first row of a file with no header would be lost as one.
	headless := slices.ContainsFunc(m.columns, func(other *column) bool { return startsWithDigit(other.name) }) ||
		len(c.words) > 2 && !question && strings.Contains(c.name, " ") && !c.words.has(ofVisit)
	sided := slices.ContainsFunc(m.columns, func(other *column) bool { return m.sideOf(other) != "" })
	return when(!headless && c.distinct()*2 > len(c.values) && !m.describesTheItem(c), max(mention, when(!sided, possible)))
}

// sideOf returns the side that a column's name puts its words on, or "".
func (m *mapping) sideOf(c *column) string {
	side := c.side()
	if side == "" || !c.empty() && !c.mostly(isWords) {
		return ""
	}
	opposed := slices.ContainsFunc(m.columns, func(other *column) bool {
		return other.side() != "" && other.side() != side && (other.empty() || other.mostly(isWords))
	})
	if opposed || c.prose() {
		return side
	}
	return ""
}

// side is what the name alone says.
func (c *column) side() string {
	w := c.words
	switch praise, complaint := w.has(ofPraise), w.has(ofComplaint); {
	case praise == complaint, w.has(ofOther | ofKey | ofLink | ofName | ofTitle | ofScore), w.count(unknown) > 0 && len(w) < 5:
		return ""
	case praise != w.has(ofNegation):
		return Positive
	}
	return Negative
}

func guessRating(c *column) fit {
	switch w := c.words; {
	case w.has(ofOther|ofKey|ofPraise|ofComplaint) || !c.mostly(isRating):
		return unfit
	case w.is(ofStars|ofScore, ofReview|ofPerson|ofVisit):
		return likely + when(w.has(ofStars), 2) + when(w.has(ofScore) && w.count(ofStars|ofScore) > 1, 1)
	case w.has(ofStars) && c.mostly(func(v string) bool { return !isFraction(v) }): // no mean
		return max(mention, when(!w.has(unknown) || w.has(ofScore) || len(w) > 4, possible))
	}
	return when(c.mostly(isStars) && c.distinct() > 2, mention)
}

func guessTime(c *column) fit {
	w := c.words
	if w.has(ofOther|ofKey) || strings.Contains(fold(c.name), "answer") && w.has(ofReview) || !w.has(ofTime|ofPosting) && c.mostly(isNumber) || !c.dated() {
		return unfit
	}
	written := when(!c.mostly(isNumber), 1)
	switch {
	case w.has(ofOrder | ofEdit), w.has(ofThing|ofGroup|ofPerson) && !w.has(ofReview|ofVisit):
		return mention
	case w.has(ofReview|ofPosting|ofStars) && !w.has(unknown):
		return likely + 10 + written
	case w.has(ofVisit), !w.has(unknown):
		return likely + written
	}
	return max(mention, when(!c.oneMoment(), possible+written))
}

func (m *mapping) guessItem(c *column) fit {
	w := c.words
	switch {
	case c.isUsual && c.usual.role != Title, !c.mostly(isLabel):
		return unfit
	case w.is(ofThing, ofKey|ofReview|ofPosting) && w.has(ofKey):
		return likely + 10
	case w.is(ofThing, ofLink) && w.has(ofLink):
		return likely - 1
	case w.is(ofGroup, ofKey) && w.has(ofKey):
		return possible + 6
	case w.is(ofLink, 0) && c.repeats():
		return possible
	case w.is(ofLink, unknown) && c.repeats():
		return mention
	case len(w) == 2 && w[0] == unknown && w[1]&ofKey != 0 && c.repeats():
		return possible + 2
	case w.has(ofKey) && !w.has(ofOther|ofOrder|ofPerson) && c.repeats():
		return mention
	}
	return m.guessName(c)
}

// guessName judges a column as the name of what is reviewed.
func (m *mapping) guessName(c *column) fit {
	w := c.words
	if !c.mostly(isLabel) || c.mostly(isNumber) {
		return unfit
	}
	hasUsual := func(want meaning) bool {
		return slices.ContainsFunc(m.columns, func(other *column) bool { return other.isUsual && other.usual == want })
	}
	switch {
	case w.is(ofThing, ofName|ofTitle|ofPosting|ofGroup|ofLink) && (w.has(ofName) || !w.has(ofLink)) && !strings.HasSuffix(fold(c.name), "summary"):
		return likely + when(!w.has(ofGroup), 1)
	case fold(c.name) == "title":
		return when(hasUsual(meaning{Title, 0}), possible+4)
	case w.is(ofName, 0):
		return when(c.repeats(), max(mention, when(hasUsual(meaning{User, 0}) || hasUsual(meaning{User, 1}), possible+4)))
	case w.is(ofGroup, ofName):
		return max(mention, when(w.has(ofName) && !strings.Contains(fold(c.name), "brand"), possible+5))
	case len(w) == 2 && w[0] == unknown && w[1]&ofName != 0:
		return max(mention, when(c.repeats(), possible+1))
	}
	return when(w.only(unknown) && c.distinct()*3 <= len(c.values) && c.distinct() > 1 && c.mostly(isWords) && !c.prose(), mention-1)
}

// namesTheItem reports whether a plain "title" or "name" changes with the item, and only with it.
func (m *mapping) namesTheItem(c *column) bool {
	item, name := m.column(Item), fold(c.name)
	return item != nil && (name == "title" || name == "name") &&
		(c == item || c.distinct() > 1 && c.distinct()*2 <= len(c.values) && c.follows(item) && item.follows(c))
}

func (m *mapping) guessUser(c *column) fit {
	w := c.words
	switch {
	case !c.mostly(isLabel):
		return unfit
	case w.is(ofPerson, ofKey|ofName|ofLink|ofReview|ofPosting) && (w.has(ofKey) || !c.mostly(isNumber)) && !c.prose() && !c.dated():
		return likely + when(w.has(ofKey), 2) + when(!w.has(ofLink), 1)
	case w.is(ofName, 0) && !m.namesTheItem(c) && c.mostly(func(v string) bool { return strings.Count(v, " ") < 3 }):
		return max(mention, when(c.distinct()*2 > len(c.values) || m.roles[Item] != absent && !c.follows(m.column(Item)), possible))
	}
	return unfit
}
