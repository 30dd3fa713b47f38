// The look of the printed book. `volume.py` puts the dictionary `book` before this, and the text after it.

#let accent = rgb("#7a2318")
#let muted = rgb("#5c6066")
#let hairline = 0.4pt + rgb("#c9c2b4")
#let tint = rgb("#f5f1e8")
#let hues = (
  ruling: rgb("#5b3f9b"),
  question: rgb("#8a5d00"),
  example: rgb("#1b7343"),
  tip: rgb("#1b7343"),
  warning: rgb("#b3381a"),
  quote: muted,
  note: rgb("#1f5a9e"),
  action: rgb("#1d5f73"),
  reaction: rgb("#94481c"),
)
#let em = book.size
#let gap = 0.95 * em

// Links

#let mark(label) = [#metadata(none)#label]
#let page-of(label) = context str(locate(label).page())
#let see(label, body) = if label == none { body } else {
  link(label, [#text(fill: accent, body) #text(size: 0.86em, fill: muted)[(#book.page~#page-of(label))]])
}
#let web(url, body) = link(url, text(fill: accent, body))
#let note(label, body) = [#footnote(body)#label]
#let remark(name, body) = block(text(size: 0.85em, [#super(name) #body]))
#let mono(body) = text(font: "DejaVu Sans Mono", size: 0.8em, body)

// Headings

#let ragged(body) = {
  set par(justify: false, linebreaks: "optimized")
  set text(costs: (hyphenation: 100000%)) // only where a word would not fit
  body
}

// `running` is given for the title of a page.
#let head(body, label, level: 1, look: 0, running: none, across: book.columns > 1) = {
  let title = ragged({
    set par(leading: 0.45em)
    show heading: it => it.body
    if running != none [#metadata(running)<running>]
    [#heading(level: level, body)#label]
  })
  if look == 0 {
    pagebreak(weak: true)
    counter(footnote).update(0)
    let opening = block(width: 100%, inset: (top: 1.6 * em, bottom: 0.9 * em), stroke: (bottom: 1.2pt + accent), {
      show heading: set text(size: 2.5 * em, weight: "semibold", fill: accent)
      [#metadata(running)<chapter>]
      title
    })
    if across { place(top, scope: "parent", float: true, clearance: 1.6 * em, opening) } else {
      block(below: 1.6 * em, sticky: true, opening)
    }
  } else {
    let is-ruled = running != none
    let size = (1.6, 1.3, 1.12, 1.0).at(look - 1, default: 1.0) * em
    show heading: set text(
      size: size,
      weight: if look < 4 { "semibold" } else { "bold" },
      style: if look > 4 { "italic" } else { "normal" },
      fill: if look < 4 { accent } else { black },
    )
    block(
      width: 100%,
      above: if is-ruled { 1.6 * size } else { 1.3 * size },
      below: 0.7 * em,
      sticky: true,
      inset: (bottom: if is-ruled { 0.45 * em } else { 0pt }),
      stroke: if is-ruled { (bottom: 0.6pt + accent) },
      title,
    )
  }
}

#let lead(body) = block(sticky: true, par(body))
#let badge(body) = block(sticky: true, spacing: 0.7 * em, fill: tint, inset: 0.35 * em, radius: 2pt, {
  ragged(text(size: 0.85 * em, weight: "semibold", fill: accent, body))
})
#let underscore() = block(sticky: true, above: 0.4 * em, below: 0.6 * em, line(length: 100%, stroke: hairline))
#let ornament() = align(center, block(above: 1.3 * gap, below: 1.3 * gap, line(length: 30%, stroke: hairline)))

// Boxes

#let quotation(_, body) = block(width: 100%, inset: (left: em, y: 3pt), stroke: (left: 1.5pt + hairline.paint), body)

#let panel(title, body, look: "note", breaks: true) = {
  let hue = hues.at(look)
  block(
    width: 100%,
    spacing: 1.2 * gap,
    breakable: breaks,
    fill: if look != "example" { hue.lighten(93%) },
    stroke: (left: 1.8pt + hue),
    inset: (left: 0.8 * em, right: 0.7 * em, y: if look == "example" { 0.2 * em } else { 0.7 * em }),
    {
      set text(size: 0.95 * em)
      if title != [] { block(sticky: true, below: 0.7 * em, ragged(text(weight: "bold", fill: hue, title))) }
      body
    },
  )
}

#let formulas(lines) = block(width: 100%, fill: tint, inset: 0.7 * em, radius: 2pt, {
  show: ragged
  set par(hanging-indent: 1.2em, spacing: 0.75em)
  set text(size: 0.95 * em)
  for line in lines { par(line) }
})

#let card(title, kind, rows, look: "action", breaks: false) = {
  let hue = hues.at(look, default: hues.action)
  block(width: 100%, spacing: 1.2 * gap, breakable: breaks, stroke: 0.7pt + hue, radius: 3pt, clip: true, {
    block(width: 100%, fill: hue, inset: (x: 0.45 * em, y: 0.55 * em), below: 0pt, sticky: true, {
      set text(fill: white)
      grid(
        columns: (1fr, auto),
        column-gutter: em,
        align: bottom,
        ragged(text(size: 1.1 * em, weight: "bold", title)), text(size: 0.7 * em, tracking: 0.06em, upper(kind)),
      )
    })
    show table.cell.where(x: 0): set text(fill: hue)
    rows
  })
}

// Tables

#let key(body) = text(weight: "semibold", body)

// The cells of `last` stay together, so that no row stands alone in the next column.
#let cells(widths, head, body, last, look: "table", size: em, width: 100%, heads: 0, repeats: true, breaks: true) = {
  let is-card = look == "card"
  show: ragged
  set text(size: size, number-width: "tabular")
  set par(leading: 0.5em)
  set table.cell(breakable: false)
  show table.cell: it => if it.y < heads { text(weight: "semibold", it) } else { it }
  block(
    width: width,
    spacing: if is-card { 0pt } else { 1.1 * gap },
    breakable: breaks,
    stroke: if not is-card { (y: 0.7pt + accent) },
    table(
      columns: widths,
      inset: (x: 0.4em, y: 0.45em),
      align: (_, y) => if y < heads { left + bottom } else { left + top },
      fill: (_, y) => if y < heads { tint },
      stroke: (_, y) => if y > 0 { (top: hairline) },
      ..if heads > 0 and repeats { (table.header(..head),) } else { head },
      ..body,
      ..if last != () { (table.footer(repeat: false, ..last),) },
    ),
  )
}

// Across both columns: at the foot of a page, or else on pages of its own. A line in the text leads there.
#let wide(label, name, ..pieces) = {
  block(text(size: 0.92em, ragged(see(label, emph[→~#name]))))
  for (at, piece) in pieces.pos().enumerate() {
    let piece = if at == 0 { mark(label) } + piece
    context if measure(piece, width: book.width).height < 0.96 * book.height {
      place(bottom, scope: "parent", float: true, clearance: 1.5 * em, block(width: 100%, align(left, piece)))
    } else {
      page(columns: 1, piece)
    }
  }
}

// Pictures

#let drawing(svg, alt, width) = block(sticky: true, image(bytes(svg), format: "svg", alt: alt, width: width))
#let unshown(words) = text(fill: muted, style: "italic")[\[#words\]]

#let picture(name, alt, width: none, height: none, alone: false, caption: none) = if name in book.unshown {
  if alone { lead[#unshown(alt) #caption] } else { unshown(alt) }
} else {
  context {
    let natural = measure(image(name))
    let ratio = natural.width / natural.height
    let wanted = if width != none { width } else if height != none { height * ratio } else { 0.65 * natural.width }
    let wanted = calc.min(wanted, 0.75 * book.height * ratio)
    if not alone and wanted / ratio < 2.5 * em and wanted < 8 * em {
      box(baseline: 20%, image(name, alt: alt, width: wanted))
    } else {
      block(width: 100%, breakable: false, layout(room => align(center, {
        image(name, alt: alt, width: calc.min(wanted, room.width))
        if caption != none { text(size: 0.9em, style: "italic", caption) }
      })))
    }
  }
}

// Title page, contents and index

#let front(title, size, subtitle, imprint) = {
  set page(columns: 1, header: none, footer: none)
  show: ragged
  page(background: rect(width: 100% - 4 * em, height: 100% - 4 * em, stroke: 1.2pt + accent, inset: 4pt, {
    rect(width: 100%, height: 100%, stroke: 0.4pt + accent)
  }), margin: 6 * em, align(center, {
    v(2fr)
    par(leading: 0.4em, text(size: size, weight: "semibold", fill: accent, title))
    block(spacing: 2.6 * em, line(length: 25%, stroke: 0.8pt + accent))
    if subtitle != [] { par(text(size: 1.5 * em, style: "italic", subtitle)) }
    for line in book.editions { block(above: 2 * em, text(size: 1.4 * em, fill: accent, line)) }
    v(3fr)
    text(size: 1.4 * em, book.author)
    v(0.5fr)
  }))
  page({
    v(1fr)
    set text(size: 0.9 * em)
    par(strong(title))
    for line in (book.author, ..book.editions, ..imprint).filter(line => line != "") { par(line) }
  })
}

#let leader(words, pages) = [#words #box(width: 1fr, repeat(gap: 0.25em, text(fill: muted, weight: "regular")[.]))~#pages]

#let contents(lines, has-index) = {
  let columns = if lines.len() < 36 { 1 } else { book.columns }
  set page(columns: columns)
  head(book.contents, none, running: book.contents, across: columns > 1)
  show: ragged
  for (depth, words, label, is-parent) in lines + if has-index { ((0, book.index, <index>, false),) } {
    if depth == 0 {
      set text(size: 1.1 * em, weight: "semibold", fill: accent)
      block(above: 1.3 * em, below: 0.65 * em, link(label, [#words #h(1fr) #page-of(label)]))
    } else {
      let indent = (calc.min(depth, 5) - 0.4) * em
      let words = if is-parent { key(words) } else { words }
      block(spacing: 0.58 * em, inset: (left: indent), link(label, leader(words, page-of(label))))
    }
  }
}

#let letter(name) = block(above: 1.3 * em, below: 0.6 * em, sticky: true, {
  text(size: 1.25 * em, weight: "semibold", fill: accent, name)
})

#let entry(words, main, others) = context {
  let places = (main.map(one => (one, strong)) + others.map(one => (one, text)))
    .map(((label, style)) => (locate(label).page(), label, style))
    .dedup(key: array.first)
    .sorted(key: array.first)
  par[#words#h(0.6em, weak: true)#places.map(((number, label, style)) => link(label, style(str(number)))).join[, ]]
}

#let index(body) = {
  set page(columns: if book.paper == "a4" { 3 } else { 2 })
  head(book.index, <index>, running: book.index, across: true)
  set text(size: 0.88 * em)
  set par(justify: false, hanging-indent: 1em, spacing: 0.5em, leading: 0.5em)
  body
}

// The page

// The chapter on the left page, and on the right the first title that begins there, or else the one that runs on.
#let running-head() = context {
  let number = here().page()
  let begins-here(label) = query(selector(label).after(here())).at(0, default: none)
  let is-here(one) = one != none and one.location().page() == number
  if is-here(begins-here(<chapter>)) { return }
  let first = begins-here(<running>)
  let chapter = query(selector(<chapter>).before(here())).at(-1, default: none)
  let section = if is-here(first) { first } else { query(selector(<running>).before(here())).at(-1, default: none) }
  let chapter = if chapter == none { book.title } else { chapter.value }
  let section = if section == none or section.value == chapter { none } else { section.value }
  let sides = (smallcaps(chapter), emph(section))
  set text(size: 0.88 * em, fill: muted)
  set par(justify: false)
  block(width: 100%, inset: (bottom: 0.45 * em), stroke: (bottom: hairline), {
    (if calc.even(number) { sides.rev() } else { sides }).join(h(1fr))
  })
}

#let running-foot() = context {
  let sides = (text(size: 0.8 * em, fill: muted, book.foot), text(weight: "semibold", fill: accent, str(here().page())))
  (if calc.even(here().page()) { sides.rev() } else { sides }).join(h(1fr))
}

#set document(title: book.title, author: if book.author == "" { () } else { book.author }, date: none)
#set page(
  paper: book.paper,
  columns: book.columns,
  margin: ("inside", "outside", "top", "bottom").zip(book.margins).to-dict(),
  header: running-head(),
  footer: running-foot(),
)
#set columns(gutter: book.gutter)
#set text(font: book.fonts, size: em, lang: book.language, hyphenate: true)
#set par(justify: true, leading: 0.56em, spacing: gap)
// With narrower spaces, some readers' search and copying run words together.
#set par(justification-limits: (spacing: (min: 85%, max: 150%), tracking: (min: 0em, max: 0.012em)))
#set list(marker: (text(fill: accent)[•], [–]), body-indent: 0.55em)
#set footnote.entry(separator: line(length: 25%, stroke: hairline), indent: 0pt)
#show footnote.entry: set par(justify: false)
#show raw.where(block: true): it => block(width: 100%, fill: tint, inset: 0.7 * em, radius: 2pt, ragged(it))
