package apre

// OpinionBytes returns the length of a row of Opinions. A review's vector is four such rows long.
func (v Vectors) OpinionBytes() int { return len(v.Review) / 4 }
