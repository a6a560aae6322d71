//! Random statements.

use super::{Access, Type, Variable, Writer, range};

impl Writer {
    pub(super) fn block(&mut self, depth: u32) -> String {
        self.scoped(|this| (0..this.random.u8(1..=3)).map(|_| this.statement(depth) + ";\n").collect())
    }

    fn statement(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match (self.random.u8(..24), self.routine(None)) {
            (6 | 10..=13, _) if self.pure.is_some() => self.assignment(),
            (0..=2, _) if depth > 0 => {
                let test = self.test(2);
                let then = self.block(inner);
                let otherwise = if self.chance(50) { self.block(inner) } else { String::new() };
                format!("if {test} {{\n{then}}} else {{\n{otherwise}}}")
            }
            (3 | 4, _) if depth > 0 => self.scoped(|this| {
                let loops = (0..this.pick(&[1, 1, 1, 2])).map(|_| this.counter(true));
                let loops: Vec<_> = loops.map(|(name, values)| format!("{name} in {values}")).collect();
                format!("for {} {{\n{}}}", loops.join(", "), this.loop_body(inner))
            }),
            (5, _) if depth > 0 => {
                let fuel = self.name("fuel");
                let test = self.test(1);
                self.scope.push(Variable {
                    range: (0, 4),
                    ..Variable::single(&fuel, Type::Integer, Access::Fixed)
                });
                format!(
                    "let {fuel} = 0; while {fuel} < 4 and {test} {{\n{fuel} += 1;\n{}}}",
                    self.loop_body(inner)
                )
            }
            (6, _) => format!("require {} or {}", self.test(1), self.test(0)),
            (7, _) => format!("if {} {{ {} }}", self.test(1), self.exit()),
            (8 | 9, _) => self.local(),
            (10 | 11, Some(procedure)) => self.call(&procedure, 1),
            (12 | 13, _) if !self.scoring.is_empty() => self.score(),
            (14, _) => match self.like_arrays(|it| it.access != Access::Fixed) {
                Some((one, other)) if self.chance(50) => format!("swap({one}, {other})"),
                Some((one, other)) => format!("{one} = {other}"),
                None => self.assignment(),
            },
            _ => self.assignment(),
        }
    }

    fn exit(&mut self) -> String {
        let breaks = self.loops > 0 && self.chance(60);
        match self.pure {
            _ if breaks => "break".into(),
            Some(Some(of)) => format!("return {}", self.value(of, 1)),
            Some(None) => "return".into(),
            None => self.pick(&["return", "return", "finish", "require false"]).into(),
        }
    }

    /// The statements of a function that gives this type, or else of a table.
    pub(super) fn pure_block(&mut self, gives: Option<Type>) -> String {
        let outer = self.scope.clone();
        for variable in self.scope.iter_mut().filter(|it| it.access == Access::State) {
            variable.access = Access::Fixed;
        }
        self.pure = Some(gives);
        let mut block: String = (0..self.random.u8(1..=4)).map(|_| self.statement(2) + ";\n").collect();
        if gives.is_some() {
            block += &if self.dares() {
                format!("if {} {{ {} }}", self.test(1), self.exit())
            } else {
                self.exit()
            };
        }
        self.pure = None;
        self.scope = outer;
        block
    }

    fn loop_body(&mut self, depth: u32) -> String {
        self.scoped(|this| {
            this.loops += 1;
            this.block(depth) + &if this.chance(8) { this.exit() } else { String::new() }
        })
    }

    pub(super) fn score(&mut self) -> String {
        let points = match self.random.u8(..6) {
            0 => self.integer(1),
            1 => "2".to_owned(),
            _ => self.within((0, 3), 1),
        };
        if self.scores.is_some() {
            return self.pick(self.scoring).replace('_', &points);
        }
        format!("score {} {points}", self.pick(self.scoring))
    }

    fn local(&mut self) -> String {
        let name = self.name("l");
        let of = self.some_type();
        let mut local = Variable::single(&name, of, Access::Local);
        let written = match (self.random.u8(..6), self.variable(|it| !it.axes.is_empty())) {
            (0, Some(array)) => {
                local = Variable { name: name.clone(), access: Access::Local, ..array.clone() };
                format!("let {name} = {}", array.name)
            }
            (1, _) => self.table(&mut local),
            _ => format!("let {name} = {}", self.value(of, 2)),
        };
        self.scope.push(local);
        written
    }

    /// Gives `variable` an index, and declares it with a value for each cell.
    pub(super) fn table(&mut self, variable: &mut Variable) -> String {
        self.scoped(|this| {
            let index = this.name("i");
            let axis = this.pick(&[(0, 3), (1, 3), (-1, 1)]);
            variable.axes.push(axis);
            this.scope
                .push(Variable { range: axis, ..Variable::single(&index, Type::Integer, Access::Fixed) });
            format!("let {}[{index} in {}] = {}", variable.name, range(axis), this.value(variable.of, 2))
        })
    }

    /// A value of the type of `variable`, unless it dares.
    pub(super) fn fitting(&mut self, variable: &Variable, depth: u32) -> String {
        match variable.of {
            Type::Integer => self.within(variable.range, depth),
            Type::Character if !self.dares() => {
                let any = self.value(variable.of, depth);
                let letters = variable.letters;
                let letter = self.pick(&letters.chars().collect::<Vec<_>>());
                format!("(if {any} in \"{letters}\" and {} {{ {any} }} else {{ '{letter}' }})", self.test(0))
            }
            of => self.value(of, depth),
        }
    }

    fn assignment(&mut self) -> String {
        let Some(target) = self.variable(|it| it.access != Access::Fixed) else {
            return "if true { }".into();
        };
        let place = self.place(&target, target.axes.len(), 1);
        let domain =
            if target.of == Type::Integer { range(target.range) } else { format!("\"{}\"", target.letters) };
        let is_free = target.access == Access::Local || target.of == Type::Bool || self.dares();
        let guard = if is_free { String::new() } else { format!("; require {place} in {domain}") };
        match (self.random.u8(..10), target.of) {
            (0..=2, Type::Integer) => {
                let (operator, step) = match self.pick(&["+=", "+=", "-=", "-=", "*=", "/=", "%="]) {
                    operator @ ("/=" | "%=") => (operator, self.divisor(0)),
                    operator => (operator, if self.chance(60) { "1".into() } else { self.integer(1) }),
                };
                let guard = if self.is_in_constant { format!("; {place} %= 1000") } else { guard };
                format!("{place} {operator} {step}{guard}")
            }
            // It leaves its range, is read there, and comes back.
            (3, of) => {
                let kept = self.name("l");
                let any = self.value(of, 1);
                format!("let {kept} = {place}; {place} = {any}; {}; {place} = {kept}", self.assignment())
            }
            (4, of) => {
                let is_alike =
                    |it: &Variable| (it.of, it.range, it.letters) == (of, target.range, target.letters);
                let dares = self.dares();
                let other = self.variable(|it| {
                    it.access != Access::Fixed
                        && it.of == of
                        && (dares || (is_alike(it) && it.access == target.access))
                });
                let other = other.unwrap_or(target);
                format!("swap({place}, {})", self.place(&other, other.axes.len(), 1))
            }
            (5, _) => {
                let indexes = self.random.usize(..=target.axes.len());
                format!("{} = {}", self.place(&target, indexes, 0), self.fitting(&target, 1))
            }
            (6, of) => format!("{place} = {}{guard}", self.value(of, 2)),
            _ => format!("{place} = {}", self.fitting(&target, 2)),
        }
    }

    /// An assignment that is likely to lead to a new position.
    pub(super) fn stir(&mut self) -> String {
        let Some(target) = self.variable(|it| it.access == Access::State) else { return String::new() };
        let place = self.place(&target, target.axes.len(), 0);
        let low = super::number(target.range.0);
        let high = super::number(target.range.1);
        let letters: Vec<_> = target.letters.chars().collect();
        let next = match target.of {
            Type::Integer => {
                format!("if {place} < {high} and {place} >= {low} {{ {place} + 1 }} else {{ {low} }}")
            }
            Type::Bool => format!("not {place}"),
            Type::Character => format!(
                "if {place} == '{0}' {{ '{1}' }} else {{ '{0}' }}",
                letters[0],
                letters[letters.len() - 1]
            ),
        };
        format!("{place} = {next};\n")
    }
}
