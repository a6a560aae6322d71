{
use bestplay::rules::{Rules, Value};

let flights = Rules::named("flights")?;
let values = [("cities", Value::from(3)), ("from", [1, 2].into()), ("to", [2, 3].into()), ("fare", [5, 7].into())];
let solution = flights.case(values)?.solve();
assert_eq!(solution.play()?.unwrap(), ["2", "3"]);
assert_eq!(solution.best()?.unwrap(), 12);
Ok::<(), Box<dyn std::error::Error>>(())
}
