package table

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxResident is how many bytes of a workbook's small parts excelize may hold in memory.
// Sheets and shared strings over spillSize go to temporary files.
const (
	maxResident = 256 << 20
	spillSize   = 16 << 20
)

var rawValues = excelize.Options{RawCellValue: true} // a date as its serial number, whatever the locale

// sheet is a worksheet and its header.
type sheet struct {
	name string
	header
}

// workbook reads the sheet that has the likeliest header, and any others with the same header.
type workbook struct {
	table  *Table
	file   *excelize.File
	sheets []sheet // not yet finished
	rows   *excelize.Rows
	line   int
}

func (t *Table) openWorkbook(file *os.File, _ int64, opts Options) error {
	if err := t.checkWorkbook(file.Name()); err != nil {
		return err
	}
	opened, err := excelize.OpenFile(file.Name(), excelize.Options{UnzipXMLSizeLimit: spillSize})
	if err != nil {
		return t.damaged(err)
	}
	w := &workbook{table: t, file: opened}
	t.closers = append(t.closers, opened.Close, w.closeSheet)
	props, err := opened.GetWorkbookProps()
	if err != nil {
		return t.damaged(err)
	}
	t.Date1904 = props.Date1904 != nil && *props.Date1904
	t.next = w.next
	return w.chooseSheets(opts.Known)
}

// checkWorkbook holds the archive to the limits and to its checksums before excelize unpacks it.
func (t *Table) checkWorkbook(path string) (err error) {
	parts, err := zip.OpenReader(path)
	if err != nil {
		return t.damaged(err)
	}
	defer func() { err = errors.Join(err, parts.Close()) }()
	if !slices.ContainsFunc(parts.File, func(part *zip.File) bool { return strings.HasSuffix(part.Name, "workbook.xml") }) {
		return errors.New("the file is a zip archive and not an .xlsx workbook: unpack it, or save it as .xlsx or CSV")
	}
	var total, resident uint64
	for _, part := range parts.File {
		size := min(part.UncompressedSize64, MaxWorkbook+1)
		total += size
		if !holdsCells(part) || size <= spillSize {
			resident += size
		}
	}
	if total > MaxWorkbook || resident > maxResident {
		return fmt.Errorf("the workbook unpacks to more than the limit of %d GB, or %d MB beside its large sheets: save the reviews as CSV", MaxWorkbook>>30, maxResident>>20)
	}
	for _, part := range parts.File {
		if !holdsCells(part) {
			continue
		}
		if err := t.checkPart(part); err != nil {
			return err
		}
	}
	return nil
}

func holdsCells(part *zip.File) bool {
	return strings.HasPrefix(part.Name, "xl/worksheets/sheet") || strings.EqualFold(part.Name, "xl/sharedStrings.xml")
}

// checkPart refuses a row that could fill the memory, and broken XML, at which excelize would end
// the sheet without a word.
func (t *Table) checkPart(part *zip.File) (err error) {
	content, err := part.Open()
	if err != nil {
		return t.damaged(err)
	}
	defer func() { err = errors.Join(err, content.Close()) }()
	const rowDepth = 3 // worksheet, sheetData, row
	budget := &io.LimitedReader{R: content, N: MaxLine}
	decoder := xml.NewDecoder(budget)
	for depth := 0; ; {
		token, err := decoder.Token()
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		switch {
		case budget.N <= 0 || depth > MaxDepth:
			return fmt.Errorf("a row of the workbook is past the limit of %d MB or %d levels: put one review in each row", MaxLine>>20, MaxDepth)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return t.damaged(err)
		case depth < rowDepth:
			budget.N = MaxLine
		}
	}
}

func (w *workbook) chooseSheets(known func(string) bool) error {
	var all []sheet
	var best header
	for _, name := range w.file.GetSheetList() {
		if visible, err := w.file.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		h, err := w.findHeader(name, known)
		if err != nil {
			return w.table.damaged(err)
		}
		all = append(all, sheet{name, h})
		if h.beats(best) {
			best = h
		}
	}
	for _, s := range all {
		note := fmt.Sprintf("sheet %q has other columns and is left out", s.name)
		if slices.Equal(s.names, best.names) {
			w.sheets = append(w.sheets, s)
			note = fmt.Sprintf("sheet %q is read", s.name)
		}
		if len(all) > 1 && len(s.names) > 0 {
			w.table.Notes = append(w.table.Notes, note)
		}
	}
	return w.table.setHeader(best)
}

func (w *workbook) findHeader(name string, known func(string) bool) (best header, err error) {
	rows, err := w.file.Rows(name)
	if err != nil {
		return best, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for i := 0; i < headerSearch && rows.Next(); i++ {
		cells, err := rows.Columns(rawValues)
		if err != nil {
			return best, err
		}
		if h := newHeader(i, cells, known); h.beats(best) {
			best = h
		}
	}
	return best, nil
}

func (w *workbook) next() (Row, error) {
	for len(w.sheets) > 0 {
		cells, err := w.nextCells()
		if err != nil {
			return Row{}, w.table.damaged(err)
		}
		if !allBlank(cells) && w.line > w.sheets[0].index+1 {
			return Row{Line: w.line, Cells: cells}, nil
		}
	}
	return Row{}, io.EOF
}

// nextCells returns the next row of the current sheet, or none on moving to the next sheet.
func (w *workbook) nextCells() (cells []string, err error) {
	if w.rows == nil {
		if w.rows, err = w.file.Rows(w.sheets[0].name); err != nil {
			return nil, err
		}
	}
	if !w.rows.Next() {
		w.sheets = w.sheets[1:]
		return nil, w.closeSheet()
	}
	w.line++
	return w.rows.Columns(rawValues)
}

func (w *workbook) closeSheet() error {
	rows := w.rows
	if w.rows, w.line = nil, 0; rows == nil {
		return nil
	}
	return errors.Join(rows.Error(), rows.Close())
}
