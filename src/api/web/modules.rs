//! What the server reads from the client's own source, so that no second list can go stale: which paths are
//! pages, and which modules a page needs. Named up front, those load at once instead of import by import.

use super::files::Files;

/// The module that draws the page at `path`, by lines such as `'/r/:id': () => import('./rooms/page.js'),`.
pub(super) fn page_at<'a>(files: &'a Files, path: &str) -> Option<&'a str> {
    fn segments(path: &str) -> std::str::Split<'_, char> {
        path.trim_end_matches('/').split('/')
    }
    files.text("routes.js").lines().find_map(|line| {
        let (pattern, rest) = line.trim().strip_prefix('\'')?.split_once("': () => import('./")?;
        let fits = |(wanted, given): (&str, &str)| wanted == given || (wanted.starts_with(':') && !given.is_empty());
        let is_this =
            segments(pattern).count() == segments(path).count() && segments(pattern).zip(segments(path)).all(fits);
        rest.split('\'').next().filter(|_| is_this)
    })
}

/// These modules, and all that they import, however indirectly.
pub(super) fn with_imports(files: &Files, mut modules: Vec<String>) -> Vec<String> {
    let mut next = 0;
    while let Some(module) = modules.get(next).cloned() {
        let imports =
            files.text(&module).lines().filter(|line| line.starts_with("import ") || line.starts_with("} from "));
        for target in imports.filter_map(|line| line.split('\'').nth(1)).map(|target| resolve(&module, target)) {
            if !modules.contains(&target) {
                modules.push(target);
            }
        }
        next += 1;
    }
    modules
}

fn resolve(module: &str, target: &str) -> String {
    let mut path: Vec<&str> = module.split('/').collect();
    path.pop();
    for segment in target.split('/') {
        match segment {
            "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}
