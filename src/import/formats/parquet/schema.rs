//! The columns of a Parquet schema, named as their JSON twins would be.

use parquet::basic::{ConvertedType, LogicalType, Repetition};
use parquet::schema::types::{SchemaDescriptor, Type};

pub struct Leaf {
    /// Its place among the file's columns.
    pub index: usize,
    /// The fields of a struct are joined by dots.
    pub name: String,
    /// For each list around its values, outermost first, the definition level from which that list has an item.
    pub lists: Vec<i16>,
}

/// What is known on the way down to a field.
#[derive(Clone, Default)]
struct Ancestry {
    path: Vec<String>,
    lists: Vec<i16>,
    level: i16,
    /// How many of the next levels only wrap a list's items, and add nothing to the name.
    wrappers: usize,
    left_out: bool,
}

pub fn leaves(schema: &SchemaDescriptor) -> Vec<Leaf> {
    let mut all = Vec::new();
    if schema.root_schema().is_group() {
        schema.root_schema().get_fields().iter().for_each(|field| walk(field, Ancestry::default(), &mut all));
    }
    all.into_iter().flatten().collect()
}

fn walk(field: &Type, mut above: Ancestry, all: &mut Vec<Option<Leaf>>) {
    let info = field.get_basic_info();
    let repetition = if info.has_repetition() { info.repetition() } else { Repetition::REQUIRED };
    above.level += i16::from(repetition != Repetition::REQUIRED);
    above.lists.extend((repetition == Repetition::REPEATED).then_some(above.level));
    match above.wrappers {
        0 => above.path.push(field.name().to_owned()),
        _ => above.wrappers -= 1,
    }
    if field.is_primitive() {
        // pandas' name for an index that has none, which it leaves empty in CSV.
        let name = Some(above.path.join(".")).filter(|name| name != "__index_level_0__").unwrap_or_default();
        return all.push((!above.left_out).then_some(Leaf { index: all.len(), name, lists: above.lists }));
    }
    let fields = field.get_fields();
    if info.converted_type() == ConvertedType::LIST || matches!(info.logical_type_ref(), Some(LogicalType::List)) {
        // Early writers left out the level between the repeated field and the item.
        let wraps_item = matches!(fields, [repeated] if repeated.is_group() && repeated.get_fields().len() == 1);
        above.wrappers = 1 + usize::from(wraps_item);
    }
    // One field of a map or of a list of structs would pass for a list of choices, in an order that means nothing.
    above.left_out |= !above.lists.is_empty() && fields.len() > 1;
    let is_spark_vector = fields.iter().map(|field| field.name()).eq(["type", "size", "indices", "values"]);
    for field in fields {
        let mut above = above.clone();
        if is_spark_vector {
            (above.wrappers, above.left_out) = (1, above.left_out || field.name() != "values");
        }
        walk(field, above, all);
    }
}
