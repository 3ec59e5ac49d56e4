package coordinator

import (
	"context"
	"errors"
	"slices"

	"aspectmill/internal/aspe"
	"aspectmill/internal/neural/hub"
	"aspectmill/internal/platform/store"
	"aspectmill/internal/suaex"
	"aspectmill/schemas"
	"aspectmill/workers/cpu"
	"aspectmill/workers/gpu"
)

// CategorySettings shape the categories step.
type CategorySettings struct {
	suaex.Settings
	Given     []suaex.Category `json:"given"`     // none: they are found in the corpus
	Widen     bool             `json:"widen"`     // add reference words to the given categories
	Threshold *float64         `json:"threshold"` // nil: the method's own
	Sample    int              `json:"sample"`    // sentences that the default method learns from
	Attention bool             `json:"attention"` // write category_attention
	Vectors   VectorSettings   `json:"vectors"`
}

func defaultCategorySettings() CategorySettings {
	return CategorySettings{Settings: suaex.Settings{Method: suaex.Best}, Sample: 4000, Vectors: VectorSettings{Words: 5_000_000}}
}

func (s CategorySettings) validate() error {
	faults := []error{s.Validate(), s.Vectors.validate()}
	if threshold := s.threshold(); !(threshold >= 0 && threshold <= 1) {
		faults = append(faults, errors.New("--category-threshold must be from 0 to 1"))
	}
	if s.Sample < 1 {
		faults = append(faults, errors.New("--category-sample must be at least 1"))
	}
	if s.Widen && len(s.Given) == 0 {
		faults = append(faults, errors.New("--widen-categories needs --categories"))
	}
	return errors.Join(faults...)
}

func (s CategorySettings) threshold() float64 {
	if s.Threshold == nil {
		return s.Method.Threshold()
	}
	return *s.Threshold
}

// sorting is the categories of a run, and of each shard's sentences and candidate pairs.
type sorting struct {
	categories []suaex.Category
	model      schemas.Value[schemas.CategoryModel]
	shards     []schemas.SortedShard
}

// sort applies the category table to every shard.
func (r *run) sort(ctx context.Context) (s sorting, err error) {
	if r.wants(CategoriesStep) {
		if s.categories, s.model, err = r.fitCategories(ctx); err != nil {
			return s, err
		}
	}
	source := r.parsed
	if r.wants(PairsStep) {
		source = r.mined
	}
	shards, err := source()
	if err != nil {
		return s, err
	}
	sorted := make([]schemas.Rows[schemas.Sorted], len(shards))
	if r.wants(CategoriesStep) {
		sorted, err = each(ctx, r, cpu.Sort, shards, func(shard schemas.Shard) cpu.SortArgs {
			shard.Dead, shard.Copies = nil, nil
			return cpu.SortArgs{Shard: shard, Model: s.model, Threshold: r.Categories.threshold()}
		})
		if err != nil {
			return s, err
		}
	}
	for i, shard := range shards {
		s.shards = append(s.shards, schemas.SortedShard{Shard: shard, Sorted: sorted[i]})
	}
	return s, nil
}

// fitCategories returns the categories and their table. Names last until --retrain, so that dashboards keep
// their columns; the table is fitted again when the corpus has grown.
func (r *run) fitCategories(ctx context.Context) ([]suaex.Category, schemas.Value[schemas.CategoryModel], error) {
	vectors, err := r.vectors(ctx)
	if err != nil {
		return nil, "", err
	}
	r.addFile(schemas.VectorsKey, vectors)
	domain := once(ctx, func(ctx context.Context) (cpu.DomainArgs, error) { return r.survey(ctx, vectors) })
	categories, err := r.chooseCategories(ctx, domain)
	if err != nil {
		return nil, "", err
	}
	settings := r.Categories
	table, err := keep(r, "category table", []any{categories, vectors, settings.Settings, settings.Sample}, untilGrown, func() (cpu.TableResult, error) {
		args, err := domain()
		if err != nil {
			return cpu.TableResult{}, err
		}
		stage := gpu.Teach
		if settings.Method == suaex.Paper {
			stage = cpu.Similarities
		}
		return one(ctx, r, stage, cpu.TableArgs{DomainArgs: args, Categories: categories, Settings: settings.Settings})
	})
	for _, warning := range table.Warnings {
		r.Config.Log.Warn(warning)
	}
	return categories, table.Model, err
}

func (r *run) survey(ctx context.Context, vectors schemas.Blob) (args cpu.DomainArgs, err error) {
	args.Vectors = vectors
	sample := cpu.SurveyArgs{}
	if sample.Shards, err = r.withoutFindings(); err != nil {
		return args, err
	}
	if r.Categories.Method == suaex.Best {
		sample.Sentences = r.Categories.Sample
		if args.Encoder, err = r.pretrained(ctx, hub.Default); err != nil {
			return args, err
		}
	}
	args.Survey, err = one(ctx, r, cpu.Survey, sample)
	return args, err
}

func (r *run) withoutFindings() ([]schemas.Shard, error) {
	shards, err := r.parsed()
	shards = slices.Clone(shards)
	for i := range shards {
		shards[i].Findings = ""
	}
	return shards, err
}

// settledReviews is the size from which a corpus shows its topics. Those of a smaller one are not kept for good.
const settledReviews = 200

func (r *run) chooseCategories(ctx context.Context, domain func() (cpu.DomainArgs, error)) ([]suaex.Category, error) {
	settings := r.Categories
	if len(settings.Given) > 0 && !settings.Widen {
		return settings.Given, nil
	}
	life := untilRetrain
	if r.corpus.Counts.Reviews < settledReviews {
		life = untilGrown
	}
	return keep(r, "categories", []any{settings.Given, settings.Method, life}, life, func() (_ []suaex.Category, err error) {
		args := cpu.ChooseArgs{Given: settings.Given}
		if args.DomainArgs, err = domain(); err != nil {
			return nil, err
		}
		if len(settings.Given) == 0 {
			if args.Aspects, err = r.aspectsIfWanted(); err != nil {
				return nil, err
			}
		}
		if settings.Method == suaex.Paper {
			return one(ctx, r, cpu.ChoosePaper, args)
		}
		return one(ctx, r, gpu.Choose, args)
	})
}

func (r *run) aspectsIfWanted() (schemas.Value[aspe.Model], error) {
	if !r.wants(PairsStep) {
		return "", nil
	}
	fitted, err := r.aspects()
	return fitted.Model, err
}

// categories publishes the category tables, and the file of the categories used.
func (r *run) categories(ctx context.Context) error {
	s, err := r.sorted()
	if err != nil {
		return err
	}
	file, err := store.PutBlob(ctx, r.Store, []byte(suaex.FormatCategories(s.categories)))
	if err != nil {
		return err
	}
	r.addFile(schemas.CategoriesKey, file)
	aspects, err := r.aspectsIfWanted()
	if err != nil {
		return err
	}
	tabulated, err := each(ctx, r, cpu.Tabulate, grouped(r, s.shards), func(group []schemas.SortedShard) cpu.TabulateArgs {
		return cpu.TabulateArgs{Shards: group, Model: s.model, Aspects: aspects, Partitions: r.partitions()}
	})
	if err != nil {
		return err
	}
	if err := r.summariseCategories(ctx, s.categories, tabulated); err != nil || !r.Categories.Attention {
		return err
	}
	attention, err := each(ctx, r, cpu.Attend, s.shards, func(shard schemas.SortedShard) cpu.SortArgs {
		shard.Findings = ""
		return cpu.SortArgs{Shard: shard.Shard, Model: s.model}
	})
	r.addParts(attention...)
	return err
}

func (r *run) summariseCategories(ctx context.Context, categories []suaex.Category, tabulated []cpu.TabulateResult) error {
	var counts []schemas.Value[schemas.CategoryCounts]
	partitions := make([][]schemas.Rows[schemas.Voice], r.partitions())
	for _, group := range tabulated {
		r.addParts(group.Categories...)
		counts = append(counts, group.Counts)
		for p := range partitions {
			partitions[p] = append(partitions[p], group.Items[p])
		}
	}
	corpus, err := merge(ctx, r, cpu.MergeCategories, counts)
	if err != nil {
		return err
	}
	items, err := each(ctx, r, cpu.SummariseCategories, partitions, func(voices []schemas.Rows[schemas.Voice]) cpu.ItemCategoriesArgs {
		return cpu.ItemCategoriesArgs{Items: voices, Corpus: corpus}
	})
	if err != nil {
		return err
	}
	totals, err := one(ctx, r, cpu.TotalCategories, cpu.TotalCategoriesArgs{Categories: categories, Corpus: corpus})
	r.addParts(slices.Concat(items, totals)...)
	return err
}
