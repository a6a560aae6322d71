//! `bind MODULE FOLDER PACKED`

use std::error::Error;
use std::fs::File;
use std::path::Path;

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, module, folder, packed] = &arguments[..] else {
        return Err("usage: bind MODULE FOLDER PACKED".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true);
    bindgen.remove_name_section(true).omit_default_module_path(true).generate(folder)?;

    // The page unpacks it. That is a quarter smaller than what a server's gzip makes.
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    let mut writer = XzWriter::new(File::create(packed)?, options)?;
    std::io::copy(&mut File::open(Path::new(folder).join("engine_bg.wasm"))?, &mut writer)?;
    writer.finish()?;
    Ok(())
}
