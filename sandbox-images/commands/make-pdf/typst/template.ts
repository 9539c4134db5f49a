/** How a document looks. Colours and fonts come from `theme`, which is defined ahead of it. */
export const TEMPLATE = String.raw`
#let hairline = 0.5pt + theme.rule
#let divider = block(above: 1.8em, below: 1.8em, line(length: 100%, stroke: hairline))
#let web-link(url, body) = link(url, text(fill: theme.accent, underline(offset: 2pt, stroke: hairline, body)))

// A short paragraph stays on the page of the list, table or code that it introduces.
#let lead-in(body) = context block(sticky: true, width: 100%, below: par.spacing * 0.75, body)

#let heading-style(level) = (
  (size: 15pt, above: 24pt), (size: 11.5pt, above: 19pt),
).at(level - 1, default: (size: 10pt, above: 16pt))

// A line moves to the next page when its footnote does not fit. This takes its paragraph, and any heading, along.
#let unbroken(level: none, body) = block(
  breakable: false, width: 100%, above: if level == none { auto } else { heading-style(level).above }, body,
)

#let note-mark(number) = super(typographic: false, size: 0.7em, text(fill: theme.accent, h(0.1em) + number))
#let note(number, body) = footnote(numbering: _ => number, body)

#let tick-box(done) = box(
  width: 0.8em, height: 0.8em, baseline: 0.05em, radius: 1.5pt,
  stroke: 0.7pt + if done { theme.accent } else { theme.muted }, fill: if done { theme.accent },
  if done {
    place(curve(
      stroke: (paint: white, thickness: 1pt, cap: "round", join: "round"),
      curve.move((0.18em, 0.42em)), curve.line((0.34em, 0.58em)), curve.line((0.62em, 0.23em)),
    ))
  },
)

#let items(bodies, ticks: (), start: none, tight: true) = {
  let spacing = theme.leading + if tight { 0.25em } else { 0.5em }
  let bodies = bodies.map(body => { set par(spacing: spacing); body })
  if start != none {
    let ticked = bodies.zip(ticks).map(((body, done)) => if done != none { tick-box(done) + h(0.5em) } + body)
    let number = n => text(fill: theme.accent, weight: "bold", numbering("1.", n))
    enum(start: start, tight: false, spacing: spacing, numbering: number, ..ticked)
  } else if ticks.all(done => done == none) {
    list(tight: false, spacing: spacing, ..bodies)
  } else {
    let marks = ticks.map(done => if done == none [•] else { tick-box(done) })
    grid(columns: (1.4em, 1fr), row-gutter: spacing, ..marks.zip(bodies).flatten())
  }
}

// A picture keeps its own size, except that a nearly full one is made full and none outgrows the page.
#let picture(body, caption) = block(above: 1.8em, below: 2.4em, width: 100%, breakable: false, layout(space => {
  let own = measure(body)
  let width = if own.width > space.width * 0.85 { space.width } else { own.width }
  set image(width: calc.min(width, page.height * 0.62 * (own.width / own.height)))
  if caption == none { align(center, body) } else { figure(body, caption: caption, kind: image, gap: 0.9em) }
}))

// Table measures are in multiples of the text size, so one measurement serves every size.
#let table-size = (normal: 9pt, parts: 8pt, least: 6.5pt)
#let cell-padding = (normal: 0.8, least: 0.4)

#let measured(column) = {
  let widest(samples) = calc.max(1, ..samples.map(sample => measure(text(size: 10pt, sample)).width / 10pt)) + 0.1
  let least = widest(column.words)
  column + (least: least, most: calc.max(least, widest(column.lines)))
}

#let least-width(columns) = columns.map(column => column.least + 2 * cell-padding.least).sum()

// Columns in groups that each fit, all led by the first column.
#let table-parts(columns, room) = {
  let (first, ..others) = columns
  let split(room) = others.fold(((first,),), (parts, column) => {
    let last = parts.last() + (column,)
    if last.len() > 2 and least-width(last) > room { parts + ((first, column),) } else { parts.slice(0, -1) + (last,) }
  })
  // The narrowest split into as few parts is the most even one.
  range(50, 101, step: 5).map(share => split(room * share / 100)).find(parts => parts.len() == split(room).len())
}

#let fitted-table(columns, width, head, total, tall) = {
  let size = calc.min(table-size.normal, width / least-width(columns))
  let room = width / size
  let least = columns.map(column => column.least).sum()
  let padding = calc.min(cell-padding.normal, (room - least) / columns.len() / 2)
  let spare = room - least - 2 * padding * columns.len()

  // Columns that need little more are satisfied first, so that only long texts wrap.
  let widths = columns.map(column => column.least)
  let needs = columns.map(column => column.most - column.least).enumerate().sorted(key: need => need.last())
  for (rank, (index, need)) in needs.enumerate() {
    let left = needs.slice(rank).map(other => calc.sqrt(other.last())).sum()
    let given = if left == 0 { 0 } else { calc.min(need, spare * calc.sqrt(need) / left) }
    widths.at(index) += given
    spare -= given
  }

  let rows = range(columns.first().cells.len())
  let first-row = if head { 1 } else { 0 }
  let is-total(y) = total and y == first-row + rows.len() - 1
  set text(size: size, number-width: "tabular")
  set par(leading: theme.leading * 0.8)
  set table.cell(breakable: tall)
  table(
    columns: widths.map(own => (own + 2 * padding + spare / columns.len()) * 1fr),
    align: (x, y) => columns.at(x).align + if y < first-row { bottom } else { top },
    inset: (x: padding * 1em, y: 0.68em),
    fill: (_, y) => if y < first-row { theme.tint },
    stroke: (_, y) => (
      top: if is-total(y) { 0.6pt + theme.muted },
      bottom: if y < first-row { 0.8pt + theme.accent } else if not is-total(y + 1) { hairline } else { 0.6pt + theme.muted },
    ),
    ..if head { (table.header(..columns.map(column => text(fill: theme.accent, weight: "bold", column.head))),) },
    ..rows.map(row => columns.map(column => column.cells.at(row))).flatten(),
  )
}

// Apart from its table, which may run over pages or be set in parts.
#let table-caption(caption) = block(
  sticky: true, width: 100%, above: 1.6em, below: 0pt, figure(none, caption: caption, kind: table, gap: 0pt) + v(-0.5em),
)

#let data-table(columns, head: true, total: false, tall: false) = block(above: 1.3em, below: 1.7em, layout(space => {
  let columns = columns.map(measured)
  let fits = columns.len() == 1 or least-width(columns) * table-size.least <= space.width
  for part in if fits { (columns,) } else { table-parts(columns, space.width / table-size.parts) } {
    let body = fitted-table(part, space.width, head, total, tall)
    let small = part.first().cells.len() <= 7 and measure(body, width: space.width).height < page.height / 3
    block(breakable: not small, spacing: 1.4em, body)
  }
}))

#let code-block(it) = block(
  width: 100%, fill: theme.tint, radius: 3pt, inset: (x: 1.1em, y: 1.15em), above: 1.5em, below: 1.8em,
  breakable: it.lines.len() > 8 or it.text.len() > 800,
  for line in it.lines {
    set par(leading: 0.7em, spacing: 0.7em)
    let indent = line.text.position(regex("\S"))
    par(hanging-indent: (calc.min(if indent == none { 0 } else { indent }, 24) + 2) * 0.602em, {
      if indent == none { hide(".") } else if line.text.contains(regex("\S{40}")) {
        show regex("\S"): character => character + box()
        line
      } else { line }
    })
  },
)

#let title-block(title, subtitle, byline) = block(width: 100%, below: 2.4em, {
  set par(spacing: 0pt)
  rect(width: 36pt, height: 3.5pt, fill: theme.accent)
  if title != none {
    v(18pt)
    par(leading: 13pt, text(font: theme.display, size: 25pt, weight: "bold", tracking: -0.2pt, title))
  }
  if subtitle != none {
    v(15pt)
    par(leading: 9pt, text(size: 12.5pt, fill: theme.muted, subtitle))
  }
  if byline.len() > 0 {
    v(17pt)
    text(size: 9pt, fill: theme.muted, byline.join(h(0.7em) + "·" + h(0.7em)))
  }
  v(14pt)
  line(length: 100%, stroke: hairline)
})

#let running-header(title) = context if here().page() > 1 {
  let sections = query(heading.where(level: 1, outlined: true))
  let (page, opening) = (here().page(), page.margin.top + 1cm)
  // The section in force where the page begins.
  let begun = sections.filter(it => it.location().page() < page or (
    it.location().page() == page and it.location().position().y < opening
  ))
  let one-line(body) = box(width: 100%, height: 1.4em, clip: true, inset: (top: 0.25em), align(top, body))
  set text(size: 8pt, fill: theme.muted)
  grid(
    columns: (3fr, 2fr), column-gutter: 2em, align: (start, end),
    one-line(title), one-line(if begun.len() > 0 { begun.last().body }),
  )
}

#let report(
  title: none, plain-title: none, subtitle: none, authors: (), date: none,
  lang: "en", region: none, paper: "a4", contents: false, body,
) = {
  // No creation date, so the same text always gives the same file.
  set document(title: plain-title, author: authors, description: subtitle, date: none)
  // One top edge for all fonts keeps emoji and other scripts on the baseline of the cell beside them.
  set text(font: theme.body, size: 10pt, top-edge: 0.72em, fill: theme.ink, lang: lang, region: region)
  set par(leading: theme.leading, spacing: theme.leading + 0.65em)
  set page(
    paper: paper,
    margin: if paper == "a5" { (x: 1.6cm, top: 2.1cm, bottom: 2cm) } else { (x: 2.3cm, top: 2.5cm, bottom: 2.4cm) },
    header: running-header(plain-title),
    footer: context align(end, text(size: 8pt, fill: theme.muted, dir: ltr, counter(page).display("1 / 1", both: true))),
  )

  // A heading's footnotes come as its supplement, which keeps them out of bookmarks and the contents.
  set heading(supplement: [])
  show heading: it => {
    let (size, above) = heading-style(it.level)
    set text(size: size, weight: "bold", fill: if it.level > 3 { theme.muted } else { theme.ink })
    set text(font: theme.display, fill: theme.accent) if it.level == 1
    set par(leading: 0.6em)
    block(above: above, below: size * 0.4 + 7pt, sticky: true, it.body + it.supplement)
  }

  set list(marker: ([•], [–]).map(mark => text(fill: theme.accent, mark)), indent: 0.3em, body-indent: 0.7em)
  set enum(body-indent: 0.6em)
  show quote: it => block(
    width: 100%, fill: theme.tint, inset: (x: 1.3em, y: 1.15em), above: 1.4em, below: 1.5em,
    stroke: if lang in ("ar", "fa", "he", "ur") { (right: 2pt + theme.accent) } else { (left: 2pt + theme.accent) },
    { set block(above: auto, below: auto); it.body },
  )
  show raw: set text(font: theme.mono, size: 1.1em)
  show raw.where(block: true): set text(size: 8.2pt, dir: ltr)
  show raw.where(block: true): code-block

  show figure.caption: it => align(start, block(width: 100%, text(size: 8.5pt, fill: theme.muted, {
    text(weight: "bold", fill: theme.accent, [#it.supplement #context it.counter.display(it.numbering)])
    h(0.7em)
    it.body
  })))

  show footnote: it => h(0pt, weak: true) + link(it.location(), note-mark((it.numbering)(0)))
  set footnote.entry(separator: line(length: 25%, stroke: hairline), gap: 0.6em, clearance: 1.5em)
  show footnote.entry: it => {
    set text(size: 8pt, fill: theme.muted)
    grid(columns: (1.7em, 1fr), link(it.note.location(), (it.note.numbering)(0)), it.note.body)
  }

  let byline = (authors.join(", "), date).filter(part => part != none)
  if title != none or subtitle != none or byline.len() > 0 { title-block(title, subtitle, byline) }

  if contents {
    show heading: it => block(below: 1.6em, it)
    set outline.entry(fill: line(length: 100%, stroke: (paint: theme.rule, dash: "dotted")))
    show outline.entry.where(level: 1): set block(above: 1.2em)
    context outline(depth: if query(heading.where(level: 2)).len() > 40 { 1 } else { 2 }, indent: 1.2em)
    pagebreak(weak: true)
  }
  body
}
`;
