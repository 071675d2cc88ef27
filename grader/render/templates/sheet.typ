// Lays out the documents that typst_data.py describes. Only our own maths is ever evaluated.

#let settings = json(bytes(sys.inputs.settings))
#let documents = json(bytes(sys.inputs.documents))
#let serif = ("Libertinus Serif", ..settings.fonts)
#let (accent, muted, rule) = (rgb("#1f4f8f"), luma(90), 0.4pt + luma(190))

#set document(title: documents.first().title, keywords: settings.signature, date: none)
#set page(paper: settings.paper, margin: (x: 19mm, top: 18mm, bottom: 21mm))
#set text(font: serif, size: 11pt)
#set par(leading: 0.62em, spacing: 0.85em)
#show math.equation: set text(font: ("New Computer Modern Math", ..settings.fonts))
#show raw: set text(font: ("DejaVu Sans Mono", ..settings.fonts), size: 8.6pt)
#show heading: set text(size: 12.5pt)

#let maths(source) = eval(source, mode: "math")
#let small(body) = text(size: 9pt, fill: muted, body)

#let shrunk(body, room) = {
  let width = measure(body).width
  if width <= room { body } else { scale(room / width * 100%, reflow: true, body) }
}

// Boxes side by side, in as many rows as they need.
#let flow(boxes, gap: 22pt, level: horizon, side: left) = layout(room => {
  let (rows, used) = (((),), 0pt)
  for each in boxes {
    let width = measure(each).width
    if used > 0pt and used + width > room.width { rows.push(()); used = 0pt }
    rows.last().push(if width > room.width { shrunk(each, room.width) } else { each })
    used += width + gap
  }
  for row in rows {
    let line = grid(columns: row.len(), column-gutter: gap, align: level, ..row)
    block(breakable: false, width: 100%, spacing: 1em, align(side, line))
  }
})

#let named(symbol, body) = if symbol == "" { body } else {
  grid(columns: 2, column-gutter: 4pt, align: horizon, maths(symbol + " ="), body)
}

#let matrix(it) = {
  let (rows, columns) = (it.cells.len(), it.cells.first().len())
  if not it.brackets and rows * columns == 1 and it.marked == () {
    return named(it.symbol, math.equation(it.cells.first().first()))
  }
  let ink = if it.brackets { 0.6pt }
  let bracket(side) = grid.cell(rowspan: rows, inset: 0pt, stroke: (y: ink, (side): ink), [])
  let cells = if it.above != () { ([], ..it.above.map(small), [], []) } else { () }
  for (r, row) in it.cells.enumerate() {
    if r == 0 { cells.push(bracket("left")) }
    for (c, cell) in row.enumerate() {
      cells.push(if (r, c) in it.marked { grid.cell(stroke: red, cell) } else { cell })
    }
    if r == 0 { cells.push(bracket("right")) }
    cells.push(if it.right == () { grid.cell(inset: 0pt, []) } else {
      grid.cell(align: left + horizon, small(it.right.at(r)))
    })
  }
  named(it.symbol, text(font: ("New Computer Modern", ..settings.fonts), grid(
    columns: (2.5pt, ..(auto,) * columns, 2.5pt, auto),
    inset: (x: 4.5pt, y: 3.4pt), align: right + horizon, ..cells,
  )))
}

#let answer-grid(it) = {
  let width = if it.wide { calc.min(62mm, 105mm / it.columns + 6mm) } else {
    calc.min(19mm, 145mm / it.columns)
  }
  let cells = if it.above != () { (..it.above.map(n => pad(bottom: 3pt, small(n))), []) } else { () }
  for r in range(it.rows) {
    cells += (grid.cell(stroke: 0.5pt + luma(70), box(height: 8.5mm)),) * it.columns
    cells.push(if it.right != () { pad(left: 3pt, small(it.right.at(r))) })
  }
  named(it.symbol, grid(columns: (..(width,) * it.columns, auto), align: center + horizon, ..cells))
}

#let picture(it) = {
  let svg = it.svg.replace("@fonts@", serif.map(name => "'" + name + "'").join(", "))
  let width = it.width * 0.78pt
  box(width: calc.max(width, 110pt), align(center, stack(
    spacing: 6pt, image(bytes(svg), format: "svg", width: width), small(it.caption),
  )))
}

#let tile(it) = (matrix: matrix, grid: answer-grid, figure: picture).at(it.is)(it)

#let paragraph(it) = par(text(fill: if it.muted { muted } else { black }, {
  for (kind, value) in it.spans {
    if kind == "math" { maths(value) } else if kind == "name" { strong(raw(value)) } else { value }
  }
}))

#let working(it) = {
  let line(pieces) = pieces.map(piece => box(maths("display(" + piece + ")"))).join(sym.zws)
  set text(top-edge: "bounds", bottom-edge: "bounds")
  // Every line hangs from the widest left side, so that the relations stand in a column.
  context {
    let lefts = it.lines.map(((before, _)) => line(before))
    let indent = calc.max(0pt, ..lefts.map(each => measure(each).width))
    for (before, (_, after)) in lefts.zip(it.lines) {
      block(spacing: 0.6em, breakable: false, par(hanging-indent: indent + 1.3em, {
        h(indent - measure(before).width) + before + line(after)
      }))
    }
  }
}

// Kept on one page, unless it would take more than `share` of it.
#let together(share, body) = layout(room => {
  let height = measure(body, width: room.width).height
  block(width: 100%, breakable: height > share * room.height, body)
})

#let item(it) = {
  let inside() = it.items.map(item).join()
  if it.is == "section" {
    let title = block(sticky: true, width: 100%, stroke: (bottom: 0.8pt), inset: (bottom: 5pt), grid(
      columns: (1fr, auto), column-gutter: 1em, align: bottom,
      heading({ if it.label != "" { text(fill: accent, it.label) + h(0.7em) }; it.title }),
      text(size: 10pt, fill: muted, it.aside),
    ))
    block(above: 2em, if it.form { together(0.88, title + inside()) } else { title + inside() })
  } else if it.is == "question" {
    // The grids stand beside the request where there is room, and else under it.
    let grids = it.items.filter(each => each.is == "row").map(row => row.items.map(tile)).join()
    block(width: 100%, stroke: (top: rule), inset: (top: 7pt), spacing: 7pt, layout(room => {
      let width = grids.map(each => measure(each).width + 22pt).sum() - 22pt
      if width < 0.68 * room.width {
        block(breakable: false, grid(
          columns: (1fr, ..(auto,) * grids.len()), column-gutter: 22pt, align: horizon,
          item(it.request), ..grids,
        ))
      } else {
        block(sticky: true, item(it.request))
        flow(grids, side: right)
      }
    }))
  } else if it.is == "part" {
    block(above: 1.3em, together(0.3, {
      block(sticky: true, item(it.request))
      pad(left: 1.4em, inside())
    }))
  } else if it.is == "row" {
    block(spacing: 1em, flow(it.items.map(tile)))
  } else if it.is == "figures" {
    block(above: 1.6em, flow(it.items.map(tile), level: bottom, side: center))
  } else if it.is == "paragraph" {
    block(sticky: it.spans.len() > 0 and not it.muted, paragraph(it))
  } else if it.is == "working" {
    block(spacing: 0.9em, working(it))
  } else if it.is == "code" {
    together(0.35, block(width: 100%, inset: 8pt, radius: 3pt, fill: luma(246), raw(it.text, block: true)))
  } else if it.is == "table" and it.rows != () {
    show table.cell.where(y: 0): set text(weight: if it.header { "bold" } else { "regular" })
    table(columns: it.rows.first().len(), stroke: (x: none, y: rule), ..it.rows.flatten())
  }
}

#for (number, it) in documents.enumerate() {
  // Printed on both sides, nobody's first page is on the back of someone else's last.
  if number > 0 { pagebreak(to: "odd") }
  let (first, last) = (label("first" + str(number)), label("last" + str(number)))
  set text(lang: it.language, size: if it.language == "ja" { 10pt } else { 11pt })
  set par(leading: 0.85em) if it.language == "ja"
  set page(footer: context {
    let (start, end) = (locate(first).page() - 1, locate(last).page())
    if here().page() <= end {
      small[#it.subtitle #h(1fr) #it.title #h(1.5em) #(here().page() - start) / #(end - start)]
    }
  })
  [#metadata(none)#first]
  text(size: 19pt, weight: "bold", it.title)
  block(above: 0.9em, text(size: 12pt, it.subtitle))
  it.items.map(item).join()
  [#metadata(none)#last]
}
