//! Random declarations, and the program that they make.

use super::{Access, Filters, Routine, Type, Variable, Writer, never, number, range};

impl Writer {
    pub(super) fn program(mut self) -> String {
        let (aim, scoring): (_, &[_]) = self.pick(&[
            ("minimize moves", &[][..]),
            ("minimize score", &["+="]),
            ("minimize score", &["+=", "-="]),
            ("maximize score", &["-="]),
            ("maximize score", &["+="]),
        ]);
        let (aim, scoring) = self.scores.unwrap_or((aim, scoring));
        self.scoring = scoring;
        let mut lines: Vec<_> = (0..self.random.u8(1..=3)).map(|_| self.constant()).collect();
        lines.extend((0..self.random.u8(1..=4)).map(|_| self.state()));
        // Whatever the other moves do, turning the dial leads to many positions.
        lines.push("state dial: 0..5".to_owned());
        self.scope.push(Variable { range: (0, 5), ..Variable::single("dial", Type::Integer, Access::Fixed) });
        let has_clock = self.chance(50);
        let falls = self.random.bool();
        if has_clock {
            lines.push(format!("state clock: -1..3 = {}", if falls { 3 } else { -1 }));
            self.scope
                .push(Variable { range: (-1, 3), ..Variable::single("clock", Type::Integer, Access::Fixed) });
        }
        lines.extend((0..self.random.u8(..4)).map(|_| self.function()));
        for _ in 0..self.random.u8(1..=3) {
            let tick = if has_clock { self.tick(falls) } else { String::new() };
            lines.push(self.a_move(&tick));
        }
        for step in [1, 2] {
            let tick = if has_clock { self.tick(falls) } else { String::new() };
            let score = if scoring.is_empty() { String::new() } else { self.score() };
            let unused = if self.scores.is_some() { never(scoring) } else { String::new() };
            lines.push(format!(
                "move turn{step} {{ {tick}{}{unused} dial = (dial + {step}) % 6; {score} }}",
                self.stir()
            ));
        }
        lines.push(match self.random.u8(..3) {
            0 | 1 if has_clock => format!("goal clock == {}", if falls { -1 } else { 3 }),
            _ => format!("goal {} and dial > 3", self.test(2)),
        });
        lines.push(aim.to_owned());
        if aim.starts_with("min") && self.scores.is_none() && self.chance(40) {
            let estimate = if self.chance(50) { self.integer(2) } else { self.within((-1, 1), 1) };
            lines.push(format!("estimate {estimate}"));
        }
        lines.join("\n") + "\n"
    }

    /// Moves the clock on, though now and then only nearly always.
    fn tick(&mut self, falls: bool) -> String {
        let (on, back) = if falls { ("-=", "+=") } else { ("+=", "-=") };
        let tick = match self.random.u8(..16) {
            0 => format!("if {} {{ clock {on} 1 }}", self.test(1)),
            1 => format!("clock {on} 2; clock {back} {}", self.within((0, 1), 1)),
            2 => format!("clock {on} {}", self.within((0, 2), 1)),
            3 => format!("for tick in 0..{} % 2 {{ clock {on} 1 }}", self.integer(0)),
            4 | 5 => format!("clock {on} {}", self.within((1, 2), 1)),
            _ => format!("clock {on} 1"),
        };
        format!("{tick}; require clock in -1..3;\n")
    }

    fn constant(&mut self) -> String {
        let name = self.name("k");
        let of = self.some_type();
        let mut constant = Variable::single(&name, of, Access::Fixed);
        // So that it is never taken to be a safe index.
        constant.range = (i64::MIN, i64::MAX);
        let row = self.variable(|it| it.axes.len() == 1 && it.of == Type::Integer);
        let written = match self.random.u8(..6) {
            0 => format!("let {name} = {}", self.literal(of)),
            4 => self.computed(&mut constant),
            5 if let Some(row) = row => {
                constant.of = Type::Integer;
                constant.axes = row.axes;
                format!("let {name} = {}({})", self.pick(&["order", "sorted"]), row.name)
            }
            1 => {
                (constant.of, constant.axes) = (Type::Integer, vec![(-1, 70)]);
                format!("let {name}[i in -1..70] = i * i % 23 * {}", self.pick(&[1, -1, 100_000]))
            }
            _ => {
                constant.axes = vec![(1, self.random.i64(1..=6))];
                let cells: Vec<_> = (0..constant.axes[0].1).map(|_| self.literal(of)).collect();
                format!("let {name} = [{}]", cells.join(", "))
            }
        };
        self.scope.push(constant);
        written
    }

    /// A constant that statements fill. They meet no error, since the game would then not begin.
    fn computed(&mut self, constant: &mut Variable) -> String {
        let daring = std::mem::take(&mut self.daring);
        let is_huge = std::mem::take(&mut self.is_huge);
        // Earlier constants may be huge too.
        let hidden = if is_huge { std::mem::take(&mut self.scope) } else { Vec::new() };
        self.is_in_constant = true;
        let first = match self.chance(70) {
            true => self.table(constant),
            false => format!("let {} = {}", constant.name, self.literal(constant.of)),
        };
        let block = self.scoped(|this| {
            this.scope.push(Variable { access: Access::Local, range: (0, 9), ..constant.clone() });
            this.is_in_long_loop = true;
            this.pure_block(None)
        });
        self.daring = daring;
        self.is_huge = is_huge;
        self.is_in_constant = false;
        self.scope.extend(hidden);
        format!("{first} {{\n{block}}}")
    }

    fn state(&mut self) -> String {
        let name = self.name("s");
        let of = self.some_type();
        let mut state = Variable::single(&name, of, Access::State);
        state.letters = self.pick(&["abc", "c#a", "b", "éadb#"]);
        state.range = if self.is_huge && self.chance(40) {
            self.pick(&[
                (i64::MIN, i64::MAX),
                (i64::MAX - 2, i64::MAX),
                (i64::MIN, i64::MIN + 3),
                (0, i64::MAX),
                (i64::MIN, 0),
                (-1, 1 << 32),
            ])
        } else {
            self.pick(&[(0, 3), (0, 3), (1, 3), (0, 1), (-2, 2), (-7, -3), (0, 9), (5, 5), (-1, 5000)])
        };
        state.axes = match self.random.u8(..12) {
            0..=2 => vec![self.pick(&[(0, 3), (1, 3), (-1, 1), (2, 2)])],
            3 => vec![(1, 2), self.pick(&[(0, 3), (-1, 1)])],
            4 => self.pick(&[vec![(0, 69)], vec![(-2, 2), (1, 9)]]),
            5 if self.is_huge => vec![self.pick(&[(i64::MAX - 2, i64::MAX), (i64::MIN, i64::MIN + 1)])],
            _ => Vec::new(),
        };
        if let Some(twin) = self.variable(|it| it.access == Access::State).filter(|_| self.chance(20)) {
            state = Variable { name: name.clone(), ..twin };
        }
        let domain = match state.of {
            Type::Integer => range(state.range),
            Type::Bool => "bool".to_owned(),
            Type::Character => format!("\"{}\"", state.letters),
        };
        let axes: String = state.axes.iter().map(|&axis| format!("[{}]", range(axis))).collect();
        let mut written = format!("state {name}{axes}: {domain}");
        if state.of == Type::Integer && self.chance(50) {
            let cell: String = state.axes.iter().map(|axis| format!("[{}]", number(axis.1))).collect();
            let (low, high) = state.range;
            written +=
                &format!("\nstart {{ {name}{cell} = {} }}", number(self.pick(&[high, 0.clamp(low, high)])));
        }
        self.scope.push(state);
        written
    }

    fn function(&mut self) -> String {
        let name = self.name("f");
        let gives = self.chance(60).then(|| self.some_type());
        let parameters: Vec<_> = (0..self.random.u8(..3)).map(|_| self.some_type()).collect();
        let written = self.scoped(|this| {
            // It may be called from a long loop.
            this.is_in_long_loop = true;
            let declare = |&of: &Type| {
                let name = this.name("a");
                this.scope.push(Variable::single(&name, of, Access::Local));
                name + ["", ": bool", ": char"][of as usize]
            };
            let declared = parameters.iter().map(declare).collect::<Vec<_>>().join(", ");
            match gives {
                Some(of) if this.chance(40) => {
                    let word = ["int", "bool", "char"][of as usize];
                    format!("fn {name}({declared}) -> {word} {{\n{}}}", this.pure_block(gives))
                }
                Some(of) => format!("fn {name}({declared}) = {}", this.value(of, 3)),
                None => format!("fn {name}({declared}) {{\n{}}}", this.block(1)),
            }
        });
        self.routines.push(Routine { name, parameters, gives });
        written
    }

    fn a_move(&mut self, tick: &str) -> String {
        self.scoped(|this| {
            let name = this.name("m");
            let mut body =
                if this.chance(15) { format!("require {};\n", this.test(1)) } else { String::new() };
            let mut parameters = Vec::new();
            for _ in 0..this.pick(&[0, 1, 1, 1, 2]) {
                let (parameter, filter) = this.parameter();
                parameters.push(match filter {
                    Some(filter) if this.filters == Filters::Where => format!("{parameter} where {filter}"),
                    filter => {
                        body.extend(filter.map(|filter| format!("require {filter};\n")));
                        parameter
                    }
                });
            }
            body += &(tick.to_owned() + &this.stir());
            if !this.scoring.is_empty() && this.chance(70) {
                body += &(this.score() + ";\n");
            }
            let parameters =
                if parameters.is_empty() { String::new() } else { format!("({})", parameters.join(", ")) };
            format!("move {name}{parameters} {{\n{body}{}}}", this.block(2))
        })
    }

    /// A parameter with its values, and a test that they must pass.
    fn parameter(&mut self) -> (String, Option<String>) {
        let is_table = |it: &Variable| it.name.starts_with('k') && it.axes.len() == 1;
        let Some(table) = self.variable(is_table).filter(|_| self.chance(35)) else {
            let (name, values) = self.counter(true);
            return (format!("{name}: {values}"), self.chance(25).then(|| self.test(1)));
        };
        let name = self.name("p");
        let (low, high) = table.axes[0];
        let key = if self.chance(60) { self.place(&table, 1, 1) } else { self.value(table.of, 1) };
        let values = (low + i64::from(self.chance(20)), high + i64::from(self.dares()));
        self.scope.push(Variable { range: values, ..Variable::single(&name, Type::Integer, Access::Fixed) });
        let cell = format!("{}[{name}]", table.name);
        let mut filter =
            if self.chance(70) { format!("{cell} == {key}") } else { format!("{key} == {cell}") };
        if self.chance(25) {
            filter += &format!(" and {}", self.test(1));
        }
        (format!("{name}: {}", range(values)), Some(filter))
    }
}
