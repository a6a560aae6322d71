//! What statements do.

use super::expressions::apply;
use super::{Flow, Machine, RunResult};
use crate::program::{Id, Place, Role, Statement};
use crate::source::Problem;

impl Machine<'_> {
    pub fn run(&mut self, block: &[Statement]) -> RunResult<Flow> {
        for statement in block {
            match self.statement(statement)? {
                Flow::Next => {}
                other => return Ok(other),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> RunResult<Flow> {
        let ending_at = |flow, end| if flow == end { Flow::Next } else { flow };
        self.fuel -= 1;
        match statement {
            Statement::Assign(place, value) => {
                let offset = self.offset(place)?;
                let value = self.value(value)?;
                self.store(place, offset, value)?;
            }
            Statement::Swap(one, other) => {
                let here = self.offset(one)?;
                let there = self.offset(other)?;
                let first = self.load(one.variable, here);
                let second = self.load(other.variable, there);
                self.store(one, here, second)?;
                self.store(other, there, first)?;
            }
            Statement::Score(place, operator, points) => {
                self.points[*place] = apply(*operator, self.points[*place], self.value(points)?, points.span)?
            }
            Statement::If(test, then, otherwise) => {
                return if self.holds(test)? { self.run(then) } else { self.run(otherwise) };
            }
            Statement::For(loops, body) => {
                return Ok(ending_at(self.each(loops, &mut |this| this.run(body))?, Flow::Break));
            }
            Statement::While(test, body) => {
                while self.holds(test)? {
                    self.round(test.span)?;
                    match self.run(body)? {
                        Flow::Next => {}
                        other => return Ok(ending_at(other, Flow::Break)),
                    }
                }
            }
            Statement::Call(index, arguments) => {
                let procedure = &self.program.procedures[*index];
                self.pass(&procedure.parameters, arguments)?;
                return Ok(ending_at(self.run(&procedure.body)?, Flow::Return));
            }
            Statement::Require(test) => {
                self.must_not_have_rolled(test.span)?;
                return Ok(if self.holds(test)? { Flow::Next } else { Flow::Dropped });
            }
            Statement::Break => return Ok(Flow::Break),
            Statement::Return => return Ok(Flow::Return),
            Statement::Give(value) => {
                self.given = self.value(value)?;
                return Ok(Flow::Return);
            }
            Statement::Finish => return Ok(Flow::Finished),
            Statement::Split(loops, blocks) => return self.split(loops, blocks),
        }
        Ok(Flow::Next)
    }

    fn store(&mut self, place: &Place, offset: usize, value: i64) -> RunResult<()> {
        let id = place.variable;
        let variable = &self.program.variables[id];
        if variable.role != Role::State && variable.indexes.is_empty() {
            self.locals[id] = value;
            return Ok(());
        }
        let Some(instance) = self.instance else { return self.store_without_instance(id, offset, value) };
        let cell = instance.homes[id] + offset;
        let before = std::mem::replace(&mut self.memory[cell], value);
        match self.entries.get_mut(cell) {
            Some(Some(entry)) => self.journal[*entry as usize].3 = place.span,
            Some(unlisted) => {
                *unlisted = Some(self.journal.len() as u32);
                self.journal.push((cell, before, id, place.span));
            }
            None => {}
        }
        Ok(())
    }

    fn store_without_instance(&mut self, id: Id, offset: usize, value: i64) -> RunResult<()> {
        self.local_arrays.resize(self.program.variables.len(), Vec::new());
        if self.local_arrays[id].is_empty() {
            let cells = self.values.0[id].axes.iter().map(|axis| axis.len).product();
            self.local_arrays[id] = self.budget.filled(0, cells)?;
        }
        self.local_arrays[id][offset] = value;
        Ok(())
    }

    /// Fails if something that was assigned is outside its range. `when` completes the message.
    pub fn check_ranges(&self, when: &str) -> RunResult<()> {
        let Some(instance) = self.instance else { return Ok(()) };
        let Some(&(cell, _, id, span)) =
            self.journal.iter().find(|&&(cell, _, id, _)| !instance.allowed[id].contains(self.memory[cell]))
        else {
            return Ok(());
        };
        let variable = &self.program.variables[id];
        let name = variable.cell_name(&self.values.0[id], cell - instance.homes[id]);
        let range = instance.allowed[id].written(|end| variable.of.quoted(end));
        let problem = Problem::new(
            span,
            format!("`{name}` is {} {when}, outside {range}", variable.of.quoted(self.memory[cell])),
            "it was last assigned here",
        );
        let help = match self.program.split {
            None => format!("widen the range, or rule the move out: `require {name} in {range}`"),
            Some(_) => "widen the range; a part must fit it even if that part is empty".to_owned(),
        };
        Err(if self.current.is_some() { problem.help(help) } else { problem }.into())
    }
}
