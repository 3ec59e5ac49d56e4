package reviews_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"aspectmill/internal/reviews"
)

// layoutOf returns the columns taken from a header, without their quotes.
func layoutOf(t *testing.T, header string, opts reviews.Options) string {
	t.Helper()
	f := read(t, "a.csv", header+"\n"+strings.Repeat("1,", strings.Count(header, ","))+"1\n", opts)
	assert.Len(t, f.taken, 1)
	return strings.ReplaceAll(strings.TrimPrefix(f.layout.String(), "CSV with "), `"`, "")
}

func TestKnownLayouts(t *testing.T) {
	for name, c := range map[string]struct{ header, want string }{
		"Amazon 2014 and 2018": {
			"reviewerID,asin,reviewerName,helpful,reviewText,overall,summary,unixReviewTime,reviewTime",
			"text=reviewText title=summary rating=overall item=asin user=reviewerID time=unixReviewTime",
		},
		"Amazon 2023": {
			"rating,title,text,images,asin,parent_asin,user_id,timestamp,helpful_vote",
			"text=text title=title rating=rating item=parent_asin user=user_id time=timestamp",
		},
		"Amazon US": {
			"marketplace,customer_id,review_id,product_id,product_parent,product_title,product_category,star_rating,review_headline,review_body,review_date",
			"text=review_body title=review_headline rating=star_rating item=product_parent item_name=product_title user=customer_id time=review_date id=review_id",
		},
		"Yelp": {
			"review_id,user_id,business_id,stars,useful,text,date",
			"text=text rating=stars item=business_id user=user_id time=date id=review_id",
		},
		"Fine Food": {
			"Id,ProductId,UserId,ProfileName,HelpfulnessNumerator,Score,Time,Summary,Text",
			"text=Text title=Summary rating=Score item=ProductId user=UserId time=Time id=Id",
		},
		"Datafiniti": {
			"id,dateAdded,dateUpdated,name,asins,brand,reviews.date,reviews.dateSeen,reviews.id,reviews.rating,reviews.text,reviews.title,reviews.username",
			"text=reviews.text title=reviews.title rating=reviews.rating item=id item_name=name user=reviews.username time=reviews.date",
		},
		"Google Play": {
			"reviewId,userName,userImage,content,score,reviewCreatedVersion,at,replyContent,repliedAt,appVersion",
			"text=content rating=score user=userName time=at id=reviewId; no item",
		},
		"App Store": {",App,Rating,Comment", "text=Comment rating=Rating item=App item_name=App; no user, time"},
		"nested": {
			"data.review.body,reply.text,author.id,author.title,product.name,Rating (1-5),updatedAt",
			"text=data.review.body rating=Rating (1-5) item=product.name item_name=product.name user=author.id updated=updatedAt; no time",
		},
	} {
		assert.Equal(t, c.want, layoutOf(t, c.header, none), name)
	}
}

func TestTheUserChoosesBetweenRivals(t *testing.T) {
	const header = "Body,Comment,Stars,Date"
	assert.Contains(t, refusal(t, "a.csv", header, none), `the text could be any of the columns "Body", "Comment": choose one, as in --column "text=Body"`)
	chosen := reviews.Options{Columns: map[string]string{"title": "comment", "time": "", "user_id": "Stars"}}
	assert.Equal(t, "text=Body title=Comment user=Stars; no rating, item, time", layoutOf(t, header, chosen))

	assert.Contains(t, refusal(t, "a.csv", header, reviews.Options{Columns: map[string]string{"text": "Bdy"}}), `--column text=Bdy: no such column among "Body"`)
	assert.Contains(t, refusal(t, "a.csv", header, reviews.Options{Columns: map[string]string{"txet": "Body"}}), "the roles are text, title")
}

func TestKeep(t *testing.T) {
	const content = `{"text": "ok", "Brand": "Tamber", "style": {"size": "L"}}`
	f := read(t, "a.jsonl", content, reviews.Options{Keep: []string{"style.size", "brand"}})
	assert.Equal(t, []string{"L", "Tamber"}, f.taken[0].Kept)
	assert.Contains(t, refusal(t, "a.jsonl", content, reviews.Options{Keep: []string{"colour"}}), "--keep colour: no such column")
}
