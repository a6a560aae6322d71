{
use bestplay::rules::Integer;

let googol: Integer = format!("1{}", "0".repeat(100)).parse()?;
assert_eq!(googol.to_i64(), None);
assert_eq!("-0xff".parse::<Integer>()?, -255);
Ok::<(), bestplay::rules::ParseIntegerError>(())
}
