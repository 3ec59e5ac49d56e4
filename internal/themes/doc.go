// Package themes groups the statements that give the same reason, and names each group in the reviewers' words.
// No result depends on the order of the statements.
//
// # The first night
//
// Take a sample: the reviews of lowest [Rank], until they hold [SampleSize] statements. [Fit] it, with the zero [Model]
// as the previous one, and keep the result. [Model.Assigner] adds a team's [Edits], and then gives each statement of the
// corpus its theme. The edits are no part of the model, so changing them fits nothing again.
//
// # A later night
//
//  1. If reviews were erased or edited, call [Model.Forget]. If it reports a loss, call [Model.Rename].
//  2. Call [Model.Discover] with the statements of the last week, and those of the sample that are older.
//  3. If the corpus has grown much, or the model is [Model.Outdated], call Fit with it as the previous one.
//     Themes keep their ids and names.
//  4. If the model or the edits changed, assign every statement again. Otherwise assign only the new ones.
//
// [Query] scores statements for a search.
package themes
