package reviews_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aspectmill/internal/reviews"
)

// fillers are four rows of each kind of cell.
var fillers = map[string][4]string{
	"prose":   {"The strap is soft and it holds.", "It broke after a week of use", "Staff were kind to us all", "Far too loud for the price."},
	"prose2":  {"Thanks for your kind words, come again!", "We are sorry to hear of this.", "Thank you for the review.", "Please write to our team."},
	"blurb":   {"A superb thing with a fine case.", "A superb thing with a fine case.", "Our best one yet, in oak.", "Our best one yet, in oak."},
	"short":   {"Pension", "Free parking", "Hours", "Long days"},
	"title":   {"Lovely", "Never again", "Good day", "Meh"},
	"stars":   {"5", "1", "4", "2"},
	"points":  {"7.5", "10", "3.8", "9.2"},
	"mean":    {"4.3", "4.3", "3.9", "3.9"},
	"count":   {"0", "12", "3", "7"},
	"date":    {"2024-03-01", "2024-04-15", "2024-05-20", "2024-06-02"},
	"date2":   {"2023-03-01T08:00:00Z", "2023-04-15T08:00:00Z", "2023-05-20T08:00:00Z", "2023-06-02T08:00:00Z"},
	"month":   {"March 2024", "April 2024", "May 2024", "June 2024"},
	"unix":    {"1709280000000", "1705314600000", "1710013500000", "1711087800000"},
	"scrape":  {"2025-02-10 12:00:00.1", "2025-02-10 12:00:00.2", "2025-02-10 12:00:01", "2025-02-10 12:00:05"},
	"ago":     {"2 days ago", "6 days ago", "a month ago", "a year ago"},
	"id":      {"a1", "b2", "c3", "d4"},
	"key":     {"k-17", "k-17", "k-23", "k-23"},
	"thing":   {"Alder Inn", "Alder Inn", "Birch Hall", "Birch Hall"},
	"person":  {"Ann Lee", "Bo", "Cy D.", "Dee Fox"},
	"place":   {"Ireland", "Canada", "Ireland", "Spain"},
	"address": {"1 Example Street Sampletown", "1 Example Street Sampletown", "2 Invented Road Mockville", "2 Invented Road Mockville"},
	"page":    {"https://example.com/a", "https://example.com/a", "https://example.com/b", "https://example.com/b"},
	"link":    {"https://example.com/1", "https://example.com/2", "https://example.com/3", "https://example.com/4"},
	"flag":    {"true", "false", "true", "true"},
	"empty":   {},
}

// export returns a TSV from columns such as "Hotel_Name:thing, Review:prose".
func export(t *testing.T, columns string) string {
	var rows [5][]string
	for column := range strings.SplitSeq(columns, ", ") {
		colon := strings.LastIndexByte(column, ':')
		cells, known := fillers[column[colon+1:]]
		require.True(t, known, column)
		for i, cell := range append([]string{column[:colon]}, cells[:]...) {
			rows[i] = append(rows[i], cell)
		}
	}
	var out strings.Builder
	for _, row := range rows {
		out.WriteString(strings.Join(row, "\t") + "\n")
	}
	return out.String()
}

func taken(f file) string {
	line, _, _ := strings.Cut(strings.TrimPrefix(f.layout.String(), f.layout.Format+" with "), ";")
	return strings.ReplaceAll(line, `"`, "")
}

func TestExportsThatNobodyListed(t *testing.T) {
	for name, c := range map[string]struct{ columns, want string }{
		"Booking": {
			"Hotel_Address:address, Additional_Number_of_Scoring:count, Review_Date:date, Average_Score:mean, Hotel_Name:thing, Reviewer_Nationality:place, " +
				"Negative_Review:prose, Review_Total_Negative_Word_Counts:count, Positive_Review:short, Reviewer_Score:points, days_since_review:ago",
			"text=Negative_Review + Positive_Review rating=Reviewer_Score item=Hotel_Name item_name=Hotel_Name time=Review_Date",
		},
		"RateMyProfessors": {
			"professor_name:thing, star_rating:mean, student_star:stars, post_date:date, comments:prose",
			"text=comments rating=student_star item=professor_name item_name=professor_name time=post_date",
		},
		"Shopee": {"itemid:key, rating_star:stars, comment:prose, ctime:unix", "text=comment rating=rating_star item=itemid time=ctime"},
		"Rotten Tomatoes": {
			"rotten_tomatoes_link:key, critic_name:person, publisher_name:place, review_content:prose",
			"text=review_content user=critic_name",
		},
		"Bazaarvoice": {
			"Software:thing, ReviewText:prose, SubmissionTime:date2, LastModificationTime:date",
			"text=ReviewText item=Software item_name=Software time=SubmissionTime updated=LastModificationTime",
		},
		"Glassdoor": {
			"firm:thing, date_review:date, job_title:title, location:place, overall_rating:stars, work_life_balance:stars, headline:title, pros:short, cons:prose",
			"text=pros + cons title=headline rating=overall_rating item=firm item_name=firm time=date_review",
		},
		"pros, cons and a blurb": {"product_id:key, description:blurb, pros:prose, cons:short", "text=pros + cons item=product_id"},
		"a shop's response":      {"rating:stars, experience:prose, response:prose2", "text=experience rating=rating"},
		"Play Console": {
			"Package Name:key, App Version Name:key, Reviewer Language:place, Review Submit Date and Time:date, Review Submit Millis Since Epoch:unix, " +
				"Review Last Update Date and Time:date2, Review Last Update Millis Since Epoch:unix, Star Rating:stars, Review Title:empty, Review Text:prose, " +
				"Developer Reply Date and Time:date2, Developer Reply Text:prose2, Review Link:link",
			"text=Review Text title=Review Title rating=Star Rating item=Package Name item_name=Package Name time=Review Submit Date and Time updated=Review Last Update Date and Time",
		},
		"Trustpilot": {
			"name:person, country:place, rating:stars, title:title, text:prose, date_of_experience:date, has_reply:flag",
			"text=text title=title rating=rating user=name time=date_of_experience",
		},
		"Judge.me": {
			"body:prose, review_date:date, reviewer_name:person, product_id:empty, product_handle:key, reply:prose2",
			"text=body item=product_handle user=reviewer_name time=review_date",
		},
		"a Maps scraper": {
			"id_review:id, caption:prose, relative_date:ago, retrieval_date:scrape, rating:stars, username:person, n_review_user:count, url_user:link, url_source:page",
			"text=caption rating=rating item=url_source user=username id=id_review",
		},
		"BeerAdvocate": {
			"review/taste:stars, beer/style:place, beer/name:thing, review/timeUnix:unix, beer/beerId:key, beer/brewerId:key, review/overall:stars, review/text:prose, user/profileName:person",
			"text=review/text rating=review/overall item=beer/beerId item_name=beer/name user=user/profileName time=review/timeUnix",
		},
		"a place's figures beside the review's": {
			"name:thing, google_id:key, place_id:key, rating:mean, reviews:count, review_id:id, author_title:person, author_id:id, review_text:prose, " +
				"owner_answer:prose2, owner_answer_timestamp:unix, review_rating:stars, review_timestamp:unix",
			"text=review_text rating=review_rating item=place_id item_name=name user=author_id time=review_timestamp id=review_id",
		},
		"a place's title": {
			"title:thing, placeId:key, totalScore:mean, name:person, text:prose, textTranslated:prose2, publishAt:ago, publishedAtDate:date, rating:empty, stars:stars, scrapedAt:scrape",
			"text=text rating=stars item=placeId item_name=title user=name time=publishedAtDate",
		},
		"a scrape's plain timestamp": {"timestamp:scrape, url:page, comment:prose, date_of_stay:month", "text=comment item=url time=date_of_stay"},
		"airlines": {
			"Airline Name:thing, Overall_Rating:points, Review_Title:title, Review Date:date, Review:prose, Date Flown:month, Seat Comfort:stars",
			"text=Review title=Review_Title rating=Overall_Rating item=Airline Name item_name=Airline Name time=Review Date",
		},
		"film critics": {
			"rotten_tomatoes_link:page, movie_link:page, critic_name:person, top_critic:flag, publisher_name:place, review_date:date, review_content:prose",
			"text=review_content item=movie_link user=critic_name time=review_date",
		},
		"books": {
			"Title:thing, User_id:id, review/score:stars, review/time:unix, review/summary:title, review/text:prose",
			"text=review/text title=review/summary rating=review/score item=Title item_name=Title user=User_id time=review/time",
		},
		"Goodreads": {
			"user_id:id, book_id:key, review_text:prose, date_added:date, date_updated:date2, read_at:date2, n_votes:count",
			"text=review_text item=book_id user=user_id time=date_added updated=date_updated",
		},
		"recipes, run together": {"recipeid:key, authorid:id, reviewtxt:prose, datesubmitted:date", "text=reviewtxt item=recipeid user=authorid time=datesubmitted"},
		"a thing with no known word": {
			"campground_name:thing, camper_story:prose, stars_given:stars, visited:date, sentiment_score:mean",
			"text=camper_story rating=stars_given item=campground_name item_name=campground_name time=visited",
		},
		"a survey": {
			"Submitted On:date, How would you rate your overall stay?:stars, What did you like best?:prose, What did you not like?:short, Any other comments?:prose2",
			"text=What did you like best? + What did you not like? + Any other comments? rating=How would you rate your overall stay? time=Submitted On",
		},
		"a survey's one answer": {"question:blurb, response:prose", "text=response"},
		"a review beside its pros": {
			"companyName:thing, liked:short, text:prose, disliked:short, likes:count, consumer.displayName:person, dates.publishedDate:date, dates.experiencedDate:date2",
			"text=liked + text + disliked item=companyName item_name=companyName user=consumer.displayName time=dates.publishedDate",
		},
		"German": {
			"Artikelnummer:key, Kunde:person, Datum:date, Sterne:stars, Titel:title, Kommentar:prose, Antwort:prose2",
			"text=Kommentar title=Titel rating=Sterne item=Artikelnummer user=Kunde time=Datum",
		},
		"an id that is one word": {"asin:key, store_name:thing, text:prose", "text=text item=asin"},
		"complaints": {
			"Date received:date, Product:thing, Consumer complaint narrative:prose, Company public response:prose2, Date sent to company:date2",
			"text=Consumer complaint narrative item=Product item_name=Product time=Date received",
		},
		"a shop's comment":    {"Review Content:prose, Comment Content:prose2, Product Description:blurb", "text=Review Content"},
		"only relative dates": {"store_name:thing, review_time:ago, review:prose", "text=review item=store_name item_name=store_name"},
		"a feed":              {"im:rating:stars, im:version:key, im:voteSum:count, author.name:person, content:prose", "text=content rating=im:rating user=author.name"},
		"only by its cells":   {"c1:id, blob:prose, when:date, product_description:prose2", "text=blob time=when"},
		"attributes": {
			"text:prose, brand:thing, order_id:key, department_name:thing, user_joined:date, compound:mean, label:flag, positive_feedback_count:count, Recommended IND:count",
			"text=text",
		},
	} {
		f, err := tryRead("a.tsv", export(t, c.columns), none)
		if assert.NoError(t, err, name) {
			assert.Equal(t, c.want, taken(f), name)
		}
	}
}

func TestALikelyColumnThatIsNotTakenIsNamed(t *testing.T) {
	for columns, want := range map[string]string{
		"text:prose, brand:thing":                              `--column "item=brand"`,
		"text:prose, order_date:date":                          `--column "time=order_date"`,
		"text:prose, updated_at:date":                          `--column "time=updated_at"`,
		"text:prose, q7:stars":                                 `--column "rating=q7"`,
		"text:prose, visit_date:date, travel_date:date2":       `--column "time=travel_date"`,
		"text:prose, firm_name:thing, school_name:address":     `--column "item=school_name"`,
		"text:prose, further_notes:prose2":                     `"further_notes" holds text too`,
		"text:prose, item:thing, date:date, scraped_at:scrape": "",
	} {
		doubts := strings.Join(read(t, "a.tsv", export(t, columns), none).layout.Doubts, "\n")
		assert.Contains(t, doubts, want, columns)
		assert.Equal(t, want == "", doubts == "", doubts)
	}
}

func TestTextThatIsInDoubtIsAskedFor(t *testing.T) {
	for _, columns := range []string{
		"foo:prose, bar:prose2", "product_id:key, rating:stars, date:date, description:blurb", "product_id:id, name:thing, description:prose",
		"rating:stars, owner_reply:prose2", "5:stars, It is a fine strap:prose",
	} {
		assert.Contains(t, refusal(t, "a.tsv", export(t, columns), none), "--column", columns)
	}
}

func TestSeveralTextColumns(t *testing.T) {
	const content = "cons,review,pros\nNo Negative,Café stop,Pension\n Parking ,,No Positive\nNothing at all!,Nothing,N/A\nNothing works,,\nNone,,-\n"
	f := read(t, "a.csv", content, none)
	assert.Equal(t, []string{"Café stop\n\nPension", " Parking ", "Nothing", "Nothing works"}, f.texts())
	assert.Equal(t, []reviews.Part{{Column: "review", End: 9}, {Column: "pros", Side: reviews.Positive, Start: 11, End: 18}}, f.taken[0].Parts)
	assert.Equal(t, []reviews.Part{{Column: "cons", Side: reviews.Negative, End: 9}}, f.taken[1].Parts)
	assert.Len(t, f.rejects, 1)

	named := read(t, "a.csv", "a,b,pros\nOne,Two,Three\n", reviews.Options{Columns: map[string]string{"text": "b"}, MoreText: []string{"a"}})
	assert.Equal(t, []string{"One\n\nTwo"}, named.texts())
	assert.Nil(t, read(t, "a.csv", content, reviews.Options{Columns: map[string]string{"text": "review"}}).taken[0].Parts)
}

func TestPartitionsAreColumns(t *testing.T) {
	const path = "s3://lake/brand=A%2FB/dt=2024-03-01/item_id=P1/part-0.csv"
	got := read(t, path, "text\nok\n", reviews.Options{Keep: []string{"brand"}}).taken[0]
	assert.Equal(t, reviews.Review{Line: 2, Text: "ok", ItemID: "P1", Time: day(2024, 3, 1), Kept: []string{"A/B"}}, got)

	got = read(t, "date=2024-03-01/item_id=P1/a.csv", "text,Item ID,created_at\nok,own,2020-01-02\n", none).taken[0]
	assert.Equal(t, reviews.Review{Line: 2, Text: "ok", ItemID: "own", Time: day(2020, 1, 2)}, got, "the file's own come first")

	got = read(t, "year=2024/month=3/day=1/load_date=2025-01-01/item_id=__HIVE_DEFAULT_PARTITION__/a.jsonl", `{"text": "ok"}`, none).taken[0]
	assert.Equal(t, reviews.Review{Line: 1, Text: "ok", Time: day(2024, 3, 1)}, got)
}

func TestPythonLiteralsAreNamed(t *testing.T) {
	for _, name := range []string{"a.json", "-"} {
		assert.Contains(t, refusal(t, name, "{'review/text': 'Crisp.', 'beer/ABV': 5.2}\n", none), "Python literals, not JSON; convert it with: python3")
	}
}

func TestAParquetPageThatFailsItsChecksumIsRefused(t *testing.T) {
	type row struct {
		Text  string `parquet:"text,dict"`
		Title string `parquet:"title,plain"`
	}
	var out bytes.Buffer
	require.NoError(t, parquet.Write(&out, []row{{"a", "a"}, {"m terrible", "m horrible"}, {"z", "z"}}))
	for _, word := range []string{"terrible", "horrible"} {
		assert.Contains(t, refusal(t, "a.parquet", strings.Replace(out.String(), word, "terrific", 1), none), "fails its checksum")
	}
}
