// Package cpu holds the stages that need no ONNX graph. Each is thin glue between blobs in the
// store and a method package.
package cpu

import "aspectmill/workers"

// Stages lists them all.
var Stages = []workers.AnyStage{
	Parse, List,
	Count, MergeCounts, Fit, Apply, MergeTotals, Total, Summarise,
	Track, Changes,
	Annotate, Vectors, Survey, ChoosePaper, Similarities, Sort, Attend, Tabulate, MergeCategories, TotalCategories, SummariseCategories,
	CountStances, MergeStances, Impact, Distil, Deal, Biases,
	Census, MergeCensuses, Compare, MergeComparisons, Tally, MergeTallies, Gather,
}
