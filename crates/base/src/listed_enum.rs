//! An enum whose variants are written once, and can be gone through.

/// Declares a plain enum, and the constant `ALL` with its variants in their order.
#[macro_export]
macro_rules! listed_enum {
    ($(#[$attribute:meta])* pub enum $name:ident { $($variant:ident,)* }) => {
        $(#[$attribute])*
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            pub const ALL: [$name; [$($name::$variant),*].len()] = [$($name::$variant),*];
        }
    };
}
