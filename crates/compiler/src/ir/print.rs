//! A routine as text, one operation a line.

use std::fmt::{self, Display, Formatter};

use super::{Atom, Bounds, Expr, Memory, Offer, Op, Operator, Routine};

impl Display for Routine<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_ops(&self.ops, 1, f)
    }
}

impl Routine<'_> {
    fn write_ops(&self, ops: &[Op], depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
        let indent = "  ".repeat(depth);
        for op in ops {
            writeln!(f, "{indent}{}", self.head(op))?;
            for (index, body) in op.bodies().enumerate() {
                if index > 0 {
                    writeln!(f, "{indent}after a fault")?;
                }
                self.write_ops(body, depth + 1, f)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn head(&self, op: &Op) -> String {
        match op {
            Op::Let(temp, expr) => format!("t{temp} = {}", self.expr(*expr)),
            Op::Declare(register, value) => format!("declare r{register} = {value}"),
            Op::Set(register, value) => format!("r{register} = {value}"),
            Op::Store(memory, offset, value) => format!("{}[{offset}] = {value}", self.memory(*memory)),
            Op::Check(test) => format!("check {test}"),
            Op::CheckCells => "check cells".into(),
            Op::Exit(label) => format!("exit b{label}"),
            Op::ExitUnless(test, label) => format!("exit b{label} unless {test}"),
            Op::Return(value) => format!("return {value}"),
            Op::Block(label, _) => format!("block b{label}"),
            Op::Move(label, _) => format!("move b{label}"),
            Op::Loop(_) => "loop".into(),
            Op::For(each) => format!("for t{} in {}..{}", each.index, each.low, each.high),
            Op::Catch(..) => "try".into(),
            Op::Round => "round".into(),
            Op::ResetRounds => "reset rounds".into(),
            Op::Offer(offer) => self.offer(offer),
            Op::CopyPosition => "next = position".into(),
            Op::Pin(value) => format!("pin {value}"),
            Op::Score(score) => {
                let sign = if score.subtracts { '-' } else { '+' };
                format!("score {sign}= {} in {}", score.points, score.bounds)
            }
        }
    }

    fn offer(&self, offer: &Offer) -> String {
        let word = if offer.finishes { "finish" } else { "offer" };
        let mut text = format!("{word} for {} in {}", offer.points, offer.bounds);
        if let Some(test) = offer.only_if {
            text += &format!(" if {test}");
        }
        for (array, rise) in offer.rises.iter().flatten() {
            text += &format!(", {} += {rise}", self.arrays[*array].name);
        }
        text
    }

    fn expr(&self, expr: Expr) -> String {
        match expr {
            Expr::Get(register) => format!("r{register}"),
            Expr::Binary(operator, left, right) => format!("{left} {} {right}", symbol(operator)),
            Expr::Select(test, then, otherwise) => format!("if {test} then {then} else {otherwise}"),
            Expr::Load(memory, offset) => format!("{}[{offset}]", self.memory(memory)),
            Expr::Codes { array, first, count } => {
                format!("codes {}[{first}..{}]", self.arrays[array].name, first + count - 1)
            }
            Expr::IsListed(array, value) => format!("{value} in type of {}", self.arrays[array].name),
        }
    }

    fn memory(&self, memory: Memory) -> String {
        match memory {
            Memory::Table(table) => format!("table {}", self.tables[table].name),
            Memory::Array(array) => format!("array {}", self.arrays[array].name),
            Memory::State { array, in_range: true } => format!("state {}", self.arrays[array].name),
            Memory::State { array, in_range: false } => format!("state? {}", self.arrays[array].name),
            Memory::Position => "position".into(),
            Memory::Next => "next".into(),
        }
    }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::CheckedAdd => "+?",
        Operator::CheckedSubtract => "-?",
        Operator::CheckedMultiply => "*?",
        Operator::Divide => "/",
        Operator::Remainder => "%",
        Operator::DivideUnsigned => "/u",
        Operator::RemainderUnsigned => "%u",
        Operator::Min => "min",
        Operator::Max => "max",
        Operator::And => "&",
        Operator::Or => "|",
        Operator::ShiftLeft => "<<",
        Operator::ShiftRight => ">>",
        Operator::Xor => "xor",
        Operator::ShiftRightSigned => ">>s",
        Operator::CountOnes => "ones",
        Operator::SquareRoot => "root",
        Operator::Gcd => "gcd",
        Operator::Power => "pow",
        Operator::PowerFits => "pow fits",
        Operator::Equal => "==",
        Operator::Unequal => "!=",
        Operator::Less => "<",
        Operator::AtMost => "<=",
        Operator::AtMostUnsigned => "<=u",
        Operator::Inverse => "inverse",
        Operator::FloatAdd => "+f",
        Operator::FloatMultiply => "*f",
        Operator::FloatDivide => "/f",
        Operator::FloatMin => "min f",
        Operator::FloatMax => "max f",
        Operator::FloatAbs => "abs f",
        Operator::FloatOf => "float",
    }
}

impl Display for Atom {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Atom::Constant(value) => write!(f, "{value}"),
            Atom::Temp(temp) => write!(f, "t{temp}"),
        }
    }
}

impl Display for Bounds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let end = |end: i64, last: i64| if end == last { "*".to_owned() } else { end.to_string() };
        write!(f, "{}..{}", end(self.low, i64::MIN), end(self.high, i64::MAX))
    }
}
