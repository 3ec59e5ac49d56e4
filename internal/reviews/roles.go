package reviews

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Role is what a column means.
type Role int

// The roles, in the order in which they are shown.
const (
	Text Role = iota
	Title
	Rating
	Item
	ItemName
	User
	Time
	Updated
	ID
	roleCount
)

var roleNames = [roleCount]string{"text", "title", "rating", "item", "item_name", "user", "time", "updated", "id"}

// String returns the role's name in --column.
func (r Role) String() string { return roleNames[r] }

// usualNames lists the names of each role's column, folded, the surest first. The surest name that
// a file has is taken; two on one line are equally sure, and then the user has to choose.
// "{a,b}c" stands for "ac" and "bc".
var usualNames = [roleCount][]string{
	Text: {
		"{,review,reviews,comment,feedback,full}{text,body,content} {,customer,user,product}{review,reviews,comment,comments,feedback} review{comment,comments,message,description} verbatim",
		"message description opinion sentence response",
	},
	Title: {
		"{review,reviews,comment}{title,headline,summary,subject,heading,header}",
		"title headline",
		"summary subject heading",
	},
	Rating: {
		"{,review,reviews,star,overall,user,customer,reviewer}{rating,score} {,review,num}stars overall star ratingvalue {rating,score}overall",
		"ratings rate productrating grade",
	},
	Item: {
		"parentasin productparent",
		things + "id asin",
		"{,product,item}sku product{code,handle,number} itemnumber gmapid offeringid isbn upc ean gtin",
	},
	ItemName: {
		things + "{name,title}",
		things,
	},
	User: {
		people + "id authorsteamid",
		people + "{,name} profilename nickname",
		"{,user,customer,reviewer,author}email",
	},
	Time: {
		"unixreviewtime",
		"{,review,reviews}{date,datetime,timestamp} {review,reviews}time {,review}{created,posted,published,submitted,reviewed,written}{,at,on,date,time} {date,time,timestamp}{created,posted,published,submitted} {creation,submission,publish,post}{date,time} dateofreview",
		"time at ts unixtime createdutc",
	},
	Updated: {
		"{,review,last}{updated,modified,edited}{,at,on,date,time} {date,time,timestamp}{updated,modified} update{date,time} lastupdate",
	},
	ID: {
		"{review,reviews}{id,uuid}",
		"{comment,feedback,recommendation}id",
		"id uuid",
	},
}

const (
	things = "{item,product,business,app,application,hotel,restaurant,listing,place,book,movie,game,course,clothing,drug,property}"
	people = "{user,reviewer,customer,author,member,buyer,guest}"
)

// meaning is a role, and how sure a name is of it: 0 is the surest.
type meaning struct {
	role Role
	rank int
}

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	for role, ranks := range usualNames {
		for rank, patterns := range ranks {
			for pattern := range strings.FieldsSeq(patterns) {
				for _, name := range expand(pattern) {
					all[name] = meaning{Role(role), rank}
				}
			}
		}
	}
	return all
}()

func expand(pattern string) []string {
	before, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var names []string
	for choice := range strings.SplitSeq(choices, ",") {
		names = append(names, expand(before+choice+after)...)
	}
	return names
}

var (
	// wrapper matches the outer levels of a nested name that say nothing of its meaning, as in
	// "data.review.text". "reply.text" and "author.title" do not match: they are other things.
	wrapper = regexp.MustCompile(`(?i)^(reviews?|data|attributes|fields|node|_source|payload|record|row|content|details|meta|metadata|properties|result)[./]`)
	// unit matches a remark at the end of a name, as in "Rating (1-5)", or the key of a wrapped value.
	unit = regexp.MustCompile(`(?i)\s*(\(.*\)|\[.*\]|\.(label|value|\$date|\$oid))$`)
)

// meaningOf recognises a column by its name, in any case or spelling.
func meaningOf(column string) (meaning, bool) {
	name := unit.ReplaceAllString(column, "")
	for {
		if m, ok := meanings[fold(name)]; ok {
			return m, true
		}
		outer := wrapper.FindString(name)
		if outer == "" {
			return meaning{}, false
		}
		name = name[len(outer):]
	}
}

// fold leaves only a name's letters and digits, in lower case and without accents.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(name))
}
