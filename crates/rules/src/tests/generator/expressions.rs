//! Random expressions.

use super::{Access, Routine, Type, Variable, Writer, number, range};

const HUGE: [i64; 8] =
    [i64::MIN, i64::MIN + 1, i64::MAX, i64::MAX - 1, 1 << 62, -(1 << 62), 1 << 32, -(1 << 31)];

impl Writer {
    pub(super) fn value(&mut self, of: Type, depth: u32) -> String {
        if depth == 0 || self.chance(15) {
            return self.leaf(of, depth);
        }
        let depth = depth - 1;
        match (self.random.u8(..10), self.routine(Some(of)), of) {
            (0, ..) => {
                format!(
                    "(if {} {{ {} }} else {{ {} }})",
                    self.test(depth),
                    self.value(of, depth),
                    self.value(of, depth)
                )
            }
            (1 | 2, Some(function), _) => self.call(&function, depth),
            (.., Type::Integer) => self.arithmetic(depth),
            (.., Type::Bool) => self.logic(depth),
            (.., Type::Character) => {
                format!(
                    "{}({}, {})",
                    self.pick(&["min", "max"]),
                    self.value(of, depth),
                    self.value(of, depth)
                )
            }
        }
    }

    pub(super) fn integer(&mut self, depth: u32) -> String {
        self.value(Type::Integer, depth)
    }

    pub(super) fn test(&mut self, depth: u32) -> String {
        if self.chance(80) { self.logic(depth) } else { self.value(Type::Bool, depth) }
    }

    pub(super) fn call(&mut self, routine: &Routine, depth: u32) -> String {
        let is_constant = self.chance(40);
        let argument = |&of: &Type| if is_constant { self.literal(of) } else { self.value(of, depth) };
        format!(
            "{}({})",
            routine.name,
            routine.parameters.iter().map(argument).collect::<Vec<_>>().join(", ")
        )
    }

    pub(super) fn literal(&mut self, of: Type) -> String {
        match of {
            Type::Integer if self.is_huge && self.chance(6) => number(self.pick(&HUGE)),
            Type::Integer => number(self.pick(&[0, 0, 1, 1, 1, 2, 2, 3, 4, 7, -1, -1, -2, -5, 300])),
            Type::Bool => self.random.bool().to_string(),
            Type::Character => format!("'{}'", self.pick(&['a', 'b', 'c', 'd', '#', 'é'])),
        }
    }

    fn leaf(&mut self, of: Type, depth: u32) -> String {
        match self.variable(|it| it.of == of).filter(|_| self.chance(75)) {
            Some(variable) => self.place(&variable, variable.axes.len(), depth.saturating_sub(1)),
            None => self.literal(of),
        }
    }

    /// `variable` with its first `indexes`.
    pub(super) fn place(&mut self, variable: &Variable, indexes: usize, depth: u32) -> String {
        let indexes = variable.axes[..indexes].iter().map(|&axis| format!("[{}]", self.within(axis, depth)));
        variable.name.clone() + &indexes.collect::<String>()
    }

    /// An integer that is in a range, unless it dares to be just outside or anywhere.
    pub(super) fn within(&mut self, (low, high): (i64, i64), depth: u32) -> String {
        let is_inside = |it: &Variable| {
            it.of == Type::Integer && it.axes.is_empty() && low <= it.range.0 && it.range.1 <= high
        };
        let inside = self.variable(|it| is_inside(it) && it.access != Access::Local);
        let slack = if self.dares() { self.pick(&[(1, 0), (0, 1)]) } else { (0, 0) };
        let low = low.saturating_sub(slack.0);
        let high = high.saturating_add(slack.1);
        let first = number(low);
        let last = number(high);
        match (self.random.u8(..8), inside, self.variable(|it| it.of == Type::Integer && it.axes.is_empty()))
        {
            _ if self.dares() => self.integer(depth),
            (0..=2, Some(inside), _) => inside.name,
            (3, _, Some(Variable { name, .. })) => {
                let shifted = self.pick(&[name.clone(), format!("{name} + 1"), format!("{name} - 2")]);
                let test = match self.random.u8(..3) {
                    0 => format!("{shifted} in {first}..{last}"),
                    1 => format!("{shifted} >= {first} and {last} >= {shifted}"),
                    _ => format!("not ({shifted} < {first} or {shifted} > {last})"),
                };
                format!("(if {test} {{ {shifted} }} else {{ {first} }})")
            }
            (4, ..) => format!("max({first}, min({}, {last}))", self.integer(depth)),
            (0 | 5 | 6, ..) if high.abs_diff(low) < 1 << 62 => {
                format!("({first} + {} % {})", self.integer(depth), high - low + 1)
            }
            _ => {
                let inner = self.random.i64(low..=high);
                number(self.pick(&[low, high, inner]))
            }
        }
    }

    /// Bit operations, and the functions of whole numbers.
    fn on_bits(&mut self, left: &str, depth: u32) -> String {
        let natural = if self.dares() { left.to_owned() } else { format!("max({left}, 0)") };
        let most = if self.is_huge { 63 } else { 3 };
        match self.random.u8(..8) {
            0 | 1 => format!("({left} {} {})", self.pick(&["|", "&"]), self.integer(depth)),
            2 => format!("({left} {} {})", self.pick(&["<<", ">>"]), self.within((0, most), depth)),
            3 => format!("int(bit({left}, {}))", self.within((0, 63), depth)),
            4 => format!("{}({natural})", self.pick(&["isqrt", "popcount"])),
            5 => format!(
                "pow({}, {})",
                self.pick(&["2", &format!("{left} % 5 - 2")]),
                self.within((0, most.max(6)), depth)
            ),
            _ => format!("{}({left}, {})", self.pick(&["gcd", "xor"]), self.integer(depth)),
        }
    }

    fn arithmetic(&mut self, depth: u32) -> String {
        let left = self.integer(depth);
        match self.random.u8(..18) {
            16 | 17 => self.on_bits(&left, depth),
            0..=3 => format!("({left} {} {})", self.pick(&["+", "-"]), self.integer(depth)),
            4 | 5 => format!("({left} {} {})", self.pick(&["+", "-", "*"]), self.literal(Type::Integer)),
            6 => format!("({left} * {})", self.integer(depth)),
            7 | 8 => format!("({left} {} {})", self.pick(&["/", "%"]), self.divisor(depth)),
            9 => format!("{}({left}, {})", self.pick(&["min", "max"]), self.integer(depth)),
            10 => format!("({}({left}))", self.pick(&["abs", "-"])),
            11 => {
                let of = self.pick(&[Type::Bool, Type::Character]);
                format!("int({})", self.value(of, depth))
            }
            12 => match self.variable(|it| !it.axes.is_empty()) {
                Some(array) if self.chance(30) => format!("len({})", array.name),
                _ => format!("[3, -1, 0, 70000][{}]", self.within((1, 4), depth)),
            },
            _ => {
                let (fold, of) = self.pick(&[
                    ("sum", Type::Integer),
                    ("count", Type::Bool),
                    ("min", Type::Integer),
                    ("max", Type::Integer),
                ]);
                self.fold(fold, of, depth)
            }
        }
    }

    pub(super) fn divisor(&mut self, depth: u32) -> String {
        let any = self.integer(depth);
        match self.random.u8(..5) {
            _ if self.dares() => any,
            0 => format!("(if {any} != 0 {{ {any} }} else {{ -1 }})"),
            1 => format!("max(1, {any})"),
            2 => format!("min(-1, {any})"),
            _ => {
                let most = if self.is_in_constant { 9 } else { i64::MAX };
                number(self.pick(&[1, 2, 3, 4, 7, -1, -2, -3, most, -most - 1]))
            }
        }
    }

    fn logic(&mut self, depth: u32) -> String {
        let comparison = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        let less = depth.saturating_sub(1);
        match (self.random.u8(..16), self.variable(|it| it.of == Type::Integer)) {
            (0..=2, _) if depth > 0 => {
                format!("({} {} {})", self.test(less), self.pick(&["and", "or"]), self.test(less))
            }
            (3, _) => format!("(not {})", self.test(less)),
            (4, _) => format!("({} in {}..{})", self.integer(depth), self.integer(0), self.integer(less)),
            (5, _) => {
                format!("({} in \"{}\")", self.value(Type::Character, less), self.pick(&["a", "ab#", "dbcé"]))
            }
            (6, _) => format!(
                "({} {comparison} {})",
                self.value(Type::Character, less),
                self.value(Type::Character, 0)
            ),
            (7, _) if depth > 0 => {
                let fold = self.pick(&["all", "any"]);
                self.fold(fold, Type::Bool, depth)
            }
            (8, _) => match self.like_arrays(|_| true) {
                Some((one, other)) => format!("({one} {} {other})", self.pick(&["==", "!="])),
                None => format!("({} != {})", self.value(Type::Bool, less), self.value(Type::Bool, 0)),
            },
            (9..=12, Some(variable)) => {
                let place = self.place(&variable, variable.axes.len(), 0);
                let (low, high) = variable.range;
                let edge = self.pick(&[low, high, low.saturating_add(1), high.saturating_sub(1)]);
                format!("({place} {comparison} {})", number(edge))
            }
            _ => format!("({} {comparison} {})", self.integer(depth), self.integer(less)),
        }
    }

    /// Two arrays or rows of one shape, both of variables that fit.
    pub(super) fn like_arrays(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<(String, String)> {
        let one = self.variable(|it| !it.axes.is_empty() && fits(it))?;
        let is_alike = |it: &Variable| {
            (it.of, &it.axes, it.range, it.letters) == (one.of, &one.axes, one.range, one.letters)
        };
        let other = self.variable(|it| is_alike(it) && fits(it))?;
        let indexes = self.random.usize(..one.axes.len());
        Some((self.place(&one, indexes, 0), self.place(&other, indexes, 0)))
    }

    fn fold(&mut self, fold: &str, of: Type, depth: u32) -> String {
        self.scoped(|this| {
            if let Some(scan) = this.chance(50).then(|| this.scan(of)).flatten() {
                return format!("{fold}({scan})");
            }
            let may_be_empty = !matches!(fold, "min" | "max") || this.dares();
            let (name, values) = this.counter(may_be_empty);
            format!("{fold}({name} in {values}: {})", this.value(of, depth))
        })
    }

    /// The inside of a fold along an array of the position, whose rounds read little but their own cell.
    pub(super) fn scan(&mut self, of: Type) -> Option<String> {
        let array = self.variable(|it| it.access == Access::State && !it.axes.is_empty())?;
        let (first, last) = array.axes[array.axes.len() - 1];
        let low = if last.abs_diff(first) > 9 { self.random.i64(first..last - 4) } else { first };
        let high = last.min(low.saturating_add(self.pick(&[3, 8, 20])));
        let row: String =
            array.axes[..array.axes.len() - 1].iter().map(|axis| format!("[{}]", number(axis.1))).collect();
        let counter = Variable {
            range: (low, high),
            ..Variable::single(&self.name("i"), Type::Integer, Access::Fixed)
        };
        let cell =
            Variable { name: format!("{}{row}[{}]", array.name, counter.name), axes: Vec::new(), ..array };
        let same = format!("{} == {}", cell.name, self.literal(cell.of));
        let head = format!("{} in {}", counter.name, range((low, high)));
        let is_pure = self.chance(85);
        let kept = self.scope.iter().filter(|it| !is_pure || it.name.starts_with('k')).cloned();
        let inner = kept.chain([counter, cell]).collect();
        let outer = std::mem::replace(&mut self.scope, inner);
        let body = format!("if {same} {{ {} }} else {{ {} }}", self.value(of, 1), self.value(of, 2));
        self.scope = outer;
        Some(format!("{head}: {body}"))
    }

    /// Declares the variable of a loop, and returns its name and its values.
    pub(super) fn counter(&mut self, may_be_empty: bool) -> (String, String) {
        let mut counter = Variable::single(&self.name("i"), Type::Integer, Access::Fixed);
        let axis =
            self.variable(|it| it.axes.first().is_some_and(|axis| axis.1 - axis.0 < 6)).map(|it| it.axes[0]);
        let values = match (self.random.u8(..12), axis) {
            (0, _) => {
                counter.of = Type::Character;
                self.pick(&["\"ca#\"", "'a'..'c'"]).to_owned()
            }
            (1..=3, _) => {
                let (low, high) = if may_be_empty { ((0, 2), (-1, 3)) } else { ((0, 1), (1, 3)) };
                // Only a clamp keeps the loop short.
                let [low, high] = [low, high]
                    .map(|(low, high)| format!("max({}, min({}, {high}))", number(low), self.integer(1)));
                format!("{low}..{high}")
            }
            (choice, axis) => {
                counter.range = match (choice, axis) {
                    (4, _) if !self.is_in_long_loop && self.chance(40) => {
                        self.is_in_long_loop = true;
                        (-2, 64)
                    }
                    (5, _) if self.is_huge => {
                        self.pick(&[(i64::MAX - 1, i64::MAX), (i64::MIN, i64::MIN + 1)])
                    }
                    (6..=9, Some(axis)) => axis,
                    _ => self.pick(&[(0, 1), (1, 3), (-1, 1), (2, 2)]),
                };
                range(counter.range)
            }
        };
        self.scope.push(counter.clone());
        (counter.name, values)
    }
}
