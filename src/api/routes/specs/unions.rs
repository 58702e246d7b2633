//! Gives each member of a union a name, since a generator would only number them.

use serde_json::{Value, json};

use super::schemas::{Schema, Schemas, add_named, items, walk};

/// A tagged member is called after its tag and its union, as `MoveCommand` is. An untagged one is called by its title.
pub(super) fn name_members(schemas: &mut Schemas) {
    let unions = schemas.iter().filter(|(_, schema)| schema["oneOf"].is_array());
    for (union, mut schema) in Vec::from_iter(unions.map(|(name, schema)| (name.clone(), schema.clone()))) {
        let mut members = Vec::new();
        for mut member in items(&schema["oneOf"]).iter().cloned() {
            walk(&mut member, &mut make_tag_constant);
            let name = match tag(&member) {
                Some((field, value)) => {
                    let examples = items(&schema["examples"]).iter().filter(|example| example[&field] == value);
                    let examples = Vec::from_iter(examples);
                    if !examples.is_empty() {
                        member["examples"] = json!(examples);
                    }
                    Some(pascal_case(&value) + &union)
                }
                None => member["title"].as_str().map(str::to_owned),
            };
            members.push(match name {
                Some(name) => add_named(schemas, &name, member),
                None => member,
            });
        }
        schema["oneOf"] = members.into();
        schemas.insert(union, schema);
    }
}

/// The field that tells a member from the others, and its value.
pub(super) fn tag(member: &Value) -> Option<(String, String)> {
    let parts = items(&member["allOf"]).iter().chain([member]);
    let mut fields = parts.filter_map(|part| part["properties"].as_object()).flatten();
    fields.find_map(|(name, field)| Some((name.clone(), field["const"].as_str()?.to_owned())))
}

/// A set of one name would be generated as a type of its own. With a default, a program needn't spell the tag out.
fn make_tag_constant(schema: &mut Schema) {
    if let Some([name]) = schema.get("enum").map(items) {
        let name = name.clone();
        schema.remove("enum");
        schema.extend([("const".to_owned(), name.clone()), ("default".to_owned(), name)]);
    }
}

fn pascal_case(snake_case: &str) -> String {
    let words = snake_case.split('_').filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_uppercase() + rest).collect()
}
