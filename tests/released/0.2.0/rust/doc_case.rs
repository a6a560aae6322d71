{
use bestplay::rules::{Rules, Value};

let case = Rules::named("labyrinth")?.case([("maze", Value::from(["A.#", "..B"]))])?;
assert_eq!(case.best()?, Some(3));
Ok::<(), bestplay::rules::Error>(())
}
