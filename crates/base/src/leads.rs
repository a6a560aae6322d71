//! What a quick look at compiled rules shows of the contest techniques that may suit them.

#[derive(Clone, Copy, Debug)]
pub struct Leads {
    /// Some parameter has too many values for its loop to be written out.
    pub has_parameter_loop: bool,
    /// The widest range of a number that moves take one way in short steps.
    pub longest_counter: u64,
    /// The widest range of a number that some move may set.
    pub widest_set_number: u64,
    /// Less or more of some variable is never worse.
    pub has_resource: bool,
    /// Some array or mask seems to be used up.
    pub has_one_way_variable: bool,
    pub has_bool_array: bool,
}

impl Leads {
    pub const NONE: Leads = Leads {
        has_parameter_loop: false,
        longest_counter: 0,
        widest_set_number: 0,
        has_resource: false,
        has_one_way_variable: false,
        has_bool_array: false,
    };
}
