//! The declarations that describe the input.

use bestplay_input::{Cases, Demands, FieldLayout};
use bestplay_text::quoted_character;

use super::scope::Meaning;
use super::{Checked, Checker};
use crate::operators::Unary;
use crate::program::{Assume, Domain, Expression, Extent, Field, Id, Kind, Role, Setup, Type, Word};
use crate::source::Problem;
use crate::syntax::tree;

impl Checker<'_> {
    pub(super) fn cases(&mut self, written: &tree::Cases) -> Checked<Cases> {
        Ok(match written {
            tree::Cases::ToEnd => Cases::ToEnd,
            tree::Cases::Framed(framing, _) => {
                self.program.framing = Some(*framing);
                // A case of a collection is read as if it were the whole input.
                if framing.is_collection() { Cases::One } else { Cases::ToEnd }
            }
            tree::Cases::Until(tokens) if tokens.text.trim().is_empty() || tokens.text.len() > 100 => {
                return Err(Problem::new(
                    tokens.span,
                    "these cannot close the input",
                    "1 to 100 characters were expected",
                ));
            }
            tree::Cases::Until(tokens) => {
                Cases::Until(tokens.text.split_whitespace().map(String::from).collect())
            }
            tree::Cases::Counted(low, high) => {
                let mut bound = |end: &tree::Expression| match plain_number(&self.typed(end, Type::Integer)?)
                {
                    Some(number @ 0..) => Ok(number),
                    _ => {
                        let label = "a number from 0 up was expected";
                        Err(Problem::new(end.span, "the number of cases needs plain bounds", label))
                    }
                };
                Cases::Counted(bound(low)?..=bound(high)?)
            }
        })
    }

    pub(super) fn input_line(&mut self, fields: &[tree::Field]) -> Checked<()> {
        let fields = fields.iter().map(|field| self.field(field, None)).collect::<Checked<_>>()?;
        self.program.setup.push(Setup::Line(fields));
        Ok(())
    }

    pub(super) fn input_lines(
        &mut self,
        index: &tree::Name,
        extent: &tree::Extent,
        fields: &[tree::Field],
        assumes: &[tree::Assume],
    ) -> Checked<()> {
        let (checked, of) = self.input_extent(extent)?;
        // The line's number is a constant while that line is read.
        let line = self.variable(index, Role::Constant, of, Vec::new())?;
        let (fields, assumes) = self.scoped(|this| {
            this.scope.push((index.text.clone(), Meaning::Counter(line)));
            let fields =
                fields.iter().map(|field| this.field(field, Some(line))).collect::<Checked<Vec<_>>>()?;
            Ok((fields, assumes.iter().map(|assume| this.assume(assume)).collect::<Checked<_>>()?))
        })?;
        for &Field { variable, .. } in &fields {
            self.scope.push((self.program.variables[variable].name.clone(), Meaning::Variable(variable)));
        }
        self.program.setup.push(Setup::Lines { index: line, extent: checked, fields, assumes });
        Ok(())
    }

    pub(super) fn assume(&mut self, written: &tree::Assume) -> Checked<Assume> {
        let mark = self.mark();
        let is_for_tests = written.is_for_tests;
        let what = if is_for_tests { "what `tests keep`" } else { "an assumption" };
        let test = self.fixed(what, written.test.span, |this| this.typed(&written.test, Type::Bool))?;
        Ok(Assume { test, message: written.message.clone(), reads: self.sources_since(mark), is_for_tests })
    }

    pub(super) fn extent(&mut self, written: &tree::Extent) -> Checked<(Extent, Type)> {
        self.fixed("the size of an array", written.span, |this| {
            let (low, of) = this.ordered(&written.low)?;
            let high = written.high.as_ref().map(|high| this.typed(high, of)).transpose()?;
            Ok((Extent { low, high }, of))
        })
    }

    pub(super) fn input_extent(&mut self, written: &tree::Extent) -> Checked<(Extent, Type)> {
        let mark = self.mark();
        let checked = self.extent(written)?;
        let sizes = self.sources_since(mark);
        self.program.sizes.extend(sizes);
        Ok(checked)
    }

    /// An array with `*` that more input follows is ended by a bracket. Fails if the input can have no brackets there.
    pub(super) fn open_arrays_must_end(&self) -> Checked<()> {
        let program = &self.program;
        let may_hold = |field: &Field, marks: &str| match &field.domain {
            Domain::Characters(listed) => listed.iter().any(|&mark| marks.contains(mark)),
            Domain::Range(low, high) => {
                let codes = plain_number(low).unwrap_or(i64::MIN)..=plain_number(high).unwrap_or(i64::MAX);
                program.variables[field.variable].of == Type::Character
                    && marks.bytes().any(|mark| codes.contains(&mark.into()))
            }
        };
        let brackets_are_values = program.fields().any(|field| may_hold(field, "[]{}()"))
            || matches!(&program.cases, Cases::Until(tokens) if tokens.concat().contains(|mark| "[]{}()".contains(mark)));
        let last = program.fields().last().filter(|_| program.cases == Cases::One).map(|last| last.variable);
        let is_open = |field: &&Field| {
            field.word.is_none() && field.extents.first().is_some_and(|first| first.high.is_none())
        };
        for setup in &program.setup {
            let open: Vec<&Field> = match setup {
                Setup::Lines { extent, fields, .. } if extent.high.is_none() => {
                    if fields.iter().any(|field| Some(field.variable) == last) {
                        continue;
                    }
                    fields.iter().collect()
                }
                _ => setup.fields().iter().filter(is_open).collect(),
            };
            for field in open.into_iter().filter(|field| Some(field.variable) != last) {
                let label = if brackets_are_values {
                    "no bracket can end it, since an input may hold brackets"
                } else if may_hold(field, " ") {
                    "no bracket can end it, since it may hold spaces"
                } else {
                    continue;
                };
                let variable = &program.variables[field.variable];
                let message =
                    format!("`{}` runs to the end of the input, but more must follow", variable.name);
                return Err(
                    Problem::new(variable.span, message, label).help("give it a size in place of `*`")
                );
            }
        }
        Ok(())
    }

    /// `line` is the number of the line, within `input for`.
    fn field(&mut self, written: &tree::Field, line: Option<Id>) -> Checked<Field> {
        let tree::Variable { name, extents: brackets, domain } = &written.variable;
        self.must_be_new(name)?;
        let mark = self.mark();
        let reads_line = |this: &Self, mark| this.read_since(mark).any(|id| Some(id) == line);
        let (mut extents, mut indexes): (Vec<_>, Vec<_>) =
            brackets.iter().map(|extent| self.input_extent(extent)).collect::<Checked<_>>()?;
        let open = brackets.iter().find(|extent| extent.high.is_none());
        if line.is_some()
            && let Some(open) = open
        {
            return Err(Problem::new(
                open.span,
                "`*` cannot stand within `input for`",
                "a size was expected",
            )
            .help("a line can give its own: `k: 0..9, a[1..k]: 1..n`"));
        }
        let is_ragged = reads_line(self, mark);
        if is_ragged && (extents.len() > 1 || written.border.is_some()) {
            return Err(Problem::new(
                name.span,
                "a grid, or a row with a `border`, has the same size on every line of `input for`",
                "only a plain row can have its own",
            ));
        }
        if extents.len() > 2
            && let Some(open) = open
        {
            return Err(Problem::new(
                open.span,
                "`*` works for a row or a grid",
                "a fixed size was expected",
            ));
        }

        let word = written.word.as_ref().map(|lengths| self.word(written, lengths, line)).transpose()?;

        let mark = self.mark();
        let (domain, of) = self.fixed("the range of an input", name.span, |this| this.domain(domain))?;
        let varies = reads_line(self, mark);
        let range_reads = self.sources_since(mark);
        let layout = layout(written, &domain, of)?;
        if let Some((_, span)) = written.scaled
            && (of != Type::Integer || open.is_some() && extents.len() > 1)
        {
            let label = "it takes numbers, and a `*` only in a plain list";
            return Err(Problem::new(span, format!("`{}` cannot be `scaled`", name.text), label));
        }
        let places = written.scaled.map_or(0, |(places, _)| places);
        let stands_alone = matches!(&domain, Domain::Range(_, high) if plain_number(high).is_some())
            || range_reads.iter().all(|id| self.sources.contains_key(id));
        if word.is_some() {
            must_be_letters(name, &domain, of)?;
            extents.push(Extent { low: Expression::constant(1, name.span), high: None });
            indexes.push(Type::Integer);
        }
        indexes.splice(..0, line.map(|line| self.program.variables[line].of));
        let demands = demands(written, &domain, of, indexes.len())?;
        let variable = self.variable(name, Role::Constant, of, indexes)?;
        self.program.variables[variable].is_ragged = is_ragged || word.is_some() && line.is_some();
        self.program.variables[variable].is_word = word.is_some();
        let meaning =
            line.map_or(Meaning::Variable(variable), |index| Meaning::OnThisLine { array: variable, index });
        self.scope.push((name.text.clone(), meaning));
        Ok(Field {
            variable,
            extents,
            domain,
            places,
            varies,
            stands_alone,
            range_reads,
            layout,
            demands,
            word,
        })
    }

    fn word(&mut self, field: &tree::Field, written: &tree::Extent, line: Option<Id>) -> Checked<Word> {
        let name = &field.variable.name;
        if let Some(extent) = field.variable.extents.first() {
            let help =
                format!("for several words, write `input for i in 1..n {{ {}: word ... }}`", name.text);
            return Err(
                Problem::new(extent.span, "a word has no indexes to declare", "they run from 1").help(help)
            );
        }
        if let Some(border) = &field.border {
            return Err(Problem::new(border.span, "a word has no `border`", "use `assume` for its ends"));
        }
        let (lengths, of) = self.input_extent(written)?;
        if of != Type::Integer {
            return Err(Problem::new(written.span, "a word's length is a number", "such as `1..100`"));
        }
        let least = plain_number(&lengths.low);
        let most = lengths.high.as_ref().and_then(plain_number);
        if least.zip(most).is_some_and(|(least, most)| least > most) {
            return Err(Problem::new(written.span, "no word has such a length", "this range is empty"));
        }
        let ends_input = line.is_none() && !self.declarations.iter().any(|it| reads_after(&it.kind, name));
        if !ends_input && least.is_some_and(|least| least < 1) {
            let message = "an empty word cannot be told from the space before the next value";
            return Err(Problem::new(written.low.span, message, "a length of at least 1 was expected").help(
                "only a word that ends the input may be empty; elsewhere, read its length first: `n: 0..9, s: word n..n of ...`",
            ));
        }
        Ok(Word { lengths, ends_input })
    }
}

/// Whether `declared` has anything read after the field `name`.
fn reads_after(declared: &tree::Declared, name: &tree::Name) -> bool {
    match declared {
        tree::Declared::Cases(tree::Cases::Framed(framing, _)) => !framing.is_collection(),
        tree::Declared::Cases(_) => true,
        tree::Declared::Input(fields) | tree::Declared::InputFor { fields, .. } => {
            fields.iter().any(|field| field.variable.name.span.start > name.span.start)
        }
        _ => false,
    }
}

fn must_be_letters(word: &tree::Name, domain: &Domain, of: Type) -> Checked<()> {
    if of != Type::Character {
        let message = format!("the word `{}` is made of characters", word.text);
        return Err(Problem::new(word.span, message, "for digits, write `of '0'..'9'` or `of \"01\"`"));
    }
    let has_space = match domain {
        Domain::Characters(listed) => listed.iter().any(|character| character.is_whitespace()),
        Domain::Range(..) => {
            plain_ends(domain).is_some_and(|(low, high)| (low..=high).contains(&i64::from(b' ')))
        }
    };
    if has_space {
        let help = format!("a line with spaces in it is a row: `{}[1..n]: \" ab\"`", word.text);
        return Err(Problem::new(word.span, "a word ends at a space", "its type cannot list one").help(help));
    }
    Ok(())
}

fn layout(written: &tree::Field, domain: &Domain, of: Type) -> Checked<FieldLayout> {
    let extents = &written.variable.extents;
    let ends = plain_ends(domain);
    let has_space = match domain {
        Domain::Characters(listed) => listed.contains(&' '),
        Domain::Range(..) => of == Type::Character && ends.is_some_and(|(low, _)| low <= b' '.into()),
    };
    let mut layout = FieldLayout::default();
    for word in &written.layout {
        let is_fixed_grid = extents.len() > 1 && extents.iter().all(|extent| extent.high.is_some());
        let is_digits = of != Type::Character && ends.is_some_and(|(low, high)| low >= 0 && high <= 9);
        let (fits, wanted) = match &*word.text {
            "flat" => (is_fixed_grid && !has_space, "a grid of stated sizes, whose type has no space"),
            "spaced" => {
                (of == Type::Character && !has_space, "an array of characters, whose type has no space")
            }
            _ => (is_digits, "an array of `bool`, or of numbers within `0..9`"),
        };
        if !fits || extents.is_empty() {
            return Err(word.problem(&format!("needs {wanted}"), "here"));
        }
        match &*word.text {
            "flat" => layout.is_flat = true,
            other => layout.is_spaced = Some(other == "spaced"),
        }
    }
    if let (true, Some(false), [.., last]) = (layout.is_flat, layout.is_spaced, &written.layout[..]) {
        let help = "read the digits as characters: `'0'..'9' flat`";
        return Err(
            Problem::new(last.span, "a run of digits is one row, and cannot be `flat`", "here").help(help)
        );
    }
    Ok(layout)
}

fn demands(written: &tree::Field, domain: &Domain, of: Type, rank: usize) -> Checked<Demands> {
    let name = &written.variable.name;
    let characters = |listed: &Option<tree::Name>| {
        let Some(tree::Name { text, span }) = listed else { return Ok(Vec::new()) };
        if of != Type::Character || rank == 0 {
            let message = format!("`{}` is no array of characters", name.text);
            return Err(Problem::new(*span, message, "use `assume` with `count`"));
        }
        if let Domain::Characters(known) = domain
            && let Some(stray) = text.chars().find(|character| !known.contains(character))
        {
            let message = format!("{} is not in the type of `{}`", quoted_character(stray), name.text);
            return Err(Problem::new(*span, message, "add it there"));
        }
        Ok(text.chars().map(|character| u32::from(character).into()).collect::<Vec<i64>>())
    };
    if written.distinct && rank == 0 {
        return Err(Problem::new(
            name.span,
            "`distinct` needs an array",
            "for two values, write `assume a != b`",
        ));
    }
    let border = characters(&written.border)?;
    if let Some(listed) = &written.border
        && border.len() != 1
    {
        return Err(Problem::new(listed.span, "a border is one character", "such as '#'"));
    }
    Ok(Demands {
        distinct: written.distinct,
        once: characters(&written.once)?,
        some: characters(&written.some)?,
        border: border.first().copied(),
        is_border_for_tests: written.is_border_for_tests,
        one_of: Vec::new(),
    })
}

/// The ends of a range, if both are plain numbers.
fn plain_ends(domain: &Domain) -> Option<(i64, i64)> {
    let Domain::Range(low, high) = domain else { return None };
    plain_number(low).zip(plain_number(high))
}

/// The value of arithmetic on numbers alone.
fn plain_number(expression: &Expression) -> Option<i64> {
    match &expression.kind {
        Kind::Constant(value) => Some(*value),
        Kind::Unary(Unary::Negate, operand) => plain_number(operand)?.checked_neg(),
        Kind::Binary(operator, parts) => operator.apply(plain_number(&parts[0])?, plain_number(&parts[1])?),
        _ => None,
    }
}
