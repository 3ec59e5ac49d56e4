package personal

import (
	"regexp"
	"strings"

	"aspectmill/internal/nlp/language"
	"aspectmill/internal/nlp/text"
)

var (
	// A code that follows one of these is an order number, or as good as one.
	dealings = text.Set(`order booking reservation confirmation tracking invoice receipt ref reference rma serial itinerary transaction
		account acct claim iban ssn passport imei commande réservation facture dossier pedido reserva factura encomenda comanda
		ordine prenotazione bestellung auftrag buchung rechnung bestelling boeking zamówienie zamówienia rezerwacja rezerwacji заказ заказа бронь`)
	// "Number" and its like, which may come between.
	numberWords = text.Set("number num no nr id code n nº numéro número numero nummer numer номер")
	fillers     = text.Set("is was ending in")

	code = regexp.MustCompile(`^[\pL\pN]+(?:[-_/][\pL\pN]+)*`)
	// measure matches codes that are a year, a size or an amount.
	measure = regexp.MustCompile(`(?i)^((19|20)\d\d|\d+(x\d+)+\pL*|\d+([-/]\d+)?-?\pL{1,7}|\d\d?[-/]\d\d?[-/]\d{2,4})$`)
	// prefixed matches codes such as ORD-48213.
	prefixed = regexp.MustCompile(`^[A-Z]{2,}-(\d+-)?\d{5,}`)
)

// numbers finds the numbers of orders, bookings and accounts: by what comes before, or by their length.
func numbers(s string, words []word) (found Details) {
	var end int32
	for i, w := range words {
		if next := at(words, i+1); w.Start < end || w.digits == 0 && (next.gap != "-" || !w.capital && next.digits == 0) {
			continue
		}
		written := code.FindString(s[w.Start:])
		digits := countDigits(written)
		if digits == 0 || dealings[w.lower] {
			continue
		}
		end = w.Start + int32(len(written))
		mixed := strings.Trim(written, "0123456789-/") != ""
		marked := strings.HasSuffix(strings.TrimSpace(w.gap), "#") && !strings.HasSuffix(w.gap, "&#")
		long := mixed && (digits >= fewestDigits || w.digits >= 4 && len(w.lower) >= 12 || prefixed.MatchString(written))
		// The cues are of few languages, so in all but English a long number needs none. A longer one is taken for a phone's.
		long = long || digits >= 5 && len(written) < fewestDigits && !strings.HasSuffix(written, "00") && !language.MayBeEnglish(s)
		if (long || marked && digits >= 5 || (digits >= 4 || mixed && len(written) >= 6) && introduced(words, i, marked)) && !measure.MatchString(written) {
			found = append(found, Detail{text.Span{Start: w.Start, End: end}, Number})
		}
	}
	return found
}

// introduced reports whether word i follows the likes of "order", "booking number is" or "ticket #".
func introduced(words []word, i int, marked bool) bool {
	if strings.ContainsAny(words[i].gap, "$£€") {
		return false
	}
	for back := i - 1; back >= max(0, i-4); back-- {
		switch w := words[back].lower; {
		case dealings[w], strings.HasSuffix(w, "nummer") && !numberWords[w]:
			return true
		case numberWords[w]:
			marked = true
		case !fillers[w]:
			return marked && (w == "ticket" || w == "case" || w == "card" || w == "member" || w == "membership" || w == "customer" || w == "policy")
		}
	}
	return false
}
