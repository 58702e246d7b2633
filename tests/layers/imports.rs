//! Reads what each source file imports, by `use` or by a path in its code. Test modules are left out.

use std::collections::{BTreeMap, BTreeSet};

use syn::{Item, ItemUse, UseTree, Visibility, visit::Visit};

/// The segments of a module's path from the crate's root, or of an item's.
pub type Path = Vec<String>;

#[derive(Default)]
pub struct File {
    pub name: String,
    /// The paths that its code uses, from the crate's root.
    pub uses: BTreeSet<Path>,
    /// The paths that it only re-exports.
    pub re_exports: BTreeSet<Path>,
    /// The paths into other crates, and into whatever it has imported.
    pub other_paths: BTreeSet<Path>,
    /// Each name that a `use` brings in, and from where. A glob has the name `*`.
    names: Vec<(String, Path)>,
    defines: BTreeSet<String>,
}

pub struct Crate(pub BTreeMap<Path, File>);

impl Crate {
    /// Takes each file's name under `src/`, and its text.
    pub fn parse(sources: impl IntoIterator<Item = (String, String)>) -> Crate {
        let mut files = BTreeMap::new();
        for (name, source) in sources {
            let segments = name.trim_end_matches(".rs").split('/');
            let module: Path = segments.filter(|segment| !["mod", "lib"].contains(segment)).map(String::from).collect();
            if module.iter().any(|segment| segment == "tests") || module == ["main"] {
                continue;
            }
            let syntax = syn::parse_file(&source).unwrap_or_else(|error| panic!("{name}: {error}"));
            let children = syntax.items.iter().filter_map(|item| match item {
                Item::Mod(child) => Some(child.ident.to_string()),
                _ => None,
            });
            let defines = syntax.items.iter().filter_map(defined_name).collect();
            let file = File { name, defines, ..File::default() };
            let mut reader = Reader { module: module.clone(), children: children.collect(), file };
            reader.visit_file(&syntax);
            files.insert(module, reader.file);
        }
        Crate(files)
    }

    /// The module whose file defines the item at this path, after following any re-exports.
    fn defining_module(&self, path: &[String]) -> Path {
        let length = (0..=path.len()).rfind(|length| self.0.contains_key(&path[..*length])).unwrap();
        let (module, rest) = path.split_at(length);
        let Some(item) = rest.first() else { return module.to_vec() };
        for (name, from) in &self.0[module].names {
            if name == item && from != path {
                return self.defining_module(&[from, &rest[1..]].concat());
            }
            if name == "*" && self.0.get(from).is_some_and(|file| file.defines.contains(item)) {
                return from.clone();
            }
        }
        module.to_vec()
    }

    /// For each file that lies on a cycle of imports, the shortest such cycle.
    pub fn cycles(&self) -> BTreeSet<String> {
        let imports_of = |(module, file): (&Path, &File)| {
            let imported = file.uses.iter().map(|path| self.defining_module(path));
            (module.clone(), imported.filter(|other| other != module).collect::<BTreeSet<_>>())
        };
        let imports: BTreeMap<_, _> = self.0.iter().map(imports_of).collect();
        let shortest_cycle = |start: &Path| {
            let mut walks = std::collections::VecDeque::from([vec![start]]);
            let mut seen = BTreeSet::new();
            while let Some(mut walk) = walks.pop_front() {
                let next = &imports[*walk.last().unwrap()];
                if next.contains(start) {
                    let first = (0..walk.len()).min_by_key(|index| walk[*index]).unwrap();
                    walk.rotate_left(first);
                    return Some(Vec::from_iter(walk.iter().map(|module| &*self.0[*module].name)).join(" -> "));
                }
                walks.extend(next.iter().filter(|next| seen.insert(*next)).map(|next| [&walk[..], &[next]].concat()));
            }
            None
        };
        self.0.keys().filter_map(shortest_cycle).collect()
    }
}

fn defined_name(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

/// Each name that a `use` brings in, and its path as written.
fn flatten(tree: &UseTree, prefix: &[String]) -> Vec<(String, Path)> {
    let with =
        |last: &syn::Ident| if last == "self" { prefix.to_vec() } else { [prefix, &[last.to_string()]].concat() };
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &[prefix, &[path.ident.to_string()]].concat()),
        UseTree::Name(name) => vec![(with(&name.ident).pop().unwrap(), with(&name.ident))],
        UseTree::Rename(rename) => vec![(rename.rename.to_string(), with(&rename.ident))],
        UseTree::Glob(_) => vec![("*".to_owned(), prefix.to_vec())],
        UseTree::Group(group) => group.items.iter().flat_map(|tree| flatten(tree, prefix)).collect(),
    }
}

struct Reader {
    module: Path,
    children: BTreeSet<String>,
    file: File,
}

impl Reader {
    /// None unless the path leads into this crate.
    fn absolute(&self, path: &[String]) -> Option<Path> {
        let ups = path.iter().take_while(|segment| *segment == "super").count();
        match path[0].as_str() {
            _ if path.len() == 1 => None,
            "crate" => Some(path[1..].to_vec()),
            "self" => Some([&self.module, &path[1..]].concat()),
            "super" => Some([&self.module[..self.module.len() - ups], &path[ups..]].concat()),
            first => self.children.contains(first).then(|| [&self.module, path].concat()),
        }
    }

    fn add_path(&mut self, path: Path) {
        match self.absolute(&path) {
            Some(absolute) => self.file.uses.insert(absolute),
            None => self.file.other_paths.insert(path),
        };
    }
}

impl Visit<'_> for Reader {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            self.module.push(module.ident.to_string());
            syn::visit::visit_item_mod(self, module);
            self.module.pop();
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        for (name, path) in flatten(&item.tree, &[]) {
            // A glob's path ends at its module, which may be a single segment.
            let absolute = self.absolute(&[&path[..], &[String::new()]].concat()).map(|mut path| {
                path.pop();
                path
            });
            let Some(absolute) = absolute else {
                self.file.other_paths.insert(path);
                continue;
            };
            match item.vis {
                Visibility::Inherited => self.file.uses.insert(absolute.clone()),
                _ => self.file.re_exports.insert(absolute.clone()),
            };
            self.file.names.push((name, absolute));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_path(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        // A file that re-exports a name may use it too.
        let first = &path.segments[0].ident;
        let named = self.file.names.iter().filter(|(name, _)| first == name);
        self.file.uses.extend(named.map(|(_, from)| from.clone()));
        syn::visit::visit_path(self, path);
    }

    /// `pub(in crate::store)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}

    /// The arguments of a derive or a macro, if they read as expressions.
    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.visit_path(&list.path);
        list.parse_args_with(Arguments::parse_terminated)
            .iter()
            .flatten()
            .for_each(|argument| self.visit_expr(argument));
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        call.parse_body_with(Arguments::parse_terminated)
            .iter()
            .flatten()
            .for_each(|argument| self.visit_expr(argument));
    }
}

type Arguments = syn::punctuated::Punctuated<syn::Expr, syn::Token![,]>;
