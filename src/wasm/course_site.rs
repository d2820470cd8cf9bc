//! The SCORM 1.2 interface, which a course site leaves as `API` on one of the windows around a package.

use js_sys::{Array, Function, Reflect};
use wasm_bindgen::{JsCast, JsValue};

const MOST_FRAMES: usize = 10;

thread_local! {
    /// It is looked for when a package first asks.
    static API: Option<JsValue> = connect();
}

/// `None` also where the browser forbids reading it.
fn property(object: &JsValue, name: &str) -> Option<JsValue> {
    Reflect::get(object, &name.into()).ok().filter(|value| value.is_truthy())
}

fn method(api: &JsValue, name: &str) -> Option<Function> {
    // It comes from another window, so it is no instance of this one's Function.
    property(api, name).filter(JsValue::is_function).map(JsCast::unchecked_into)
}

fn called(api: &JsValue, name: &str, arguments: &[&str]) -> Option<String> {
    let arguments: Array = arguments.iter().map(|&argument| JsValue::from(argument)).collect();
    let result = method(api, name)?.apply(api, &arguments).ok()?;
    // The standard has only strings, but sites also give numbers and booleans.
    Some(Array::of1(&result).join("").into())
}

fn connect() -> Option<JsValue> {
    let window = web_sys::window()?;
    let around =
        |start: Option<JsValue>| std::iter::successors(start, |window| property(window, "parent")).take(MOST_FRAMES);
    let opener = property(&window, "top").and_then(|top| property(&top, "opener"));
    let api = around(Some(window.clone().into())).chain(around(opener)).find_map(|window| property(&window, "API"))?;
    called(&api, "LMSInitialize", &[""])?;
    let finish = method(&api, "LMSFinish")?.bind1(&api, &"".into());
    window.add_event_listener_with_callback("pagehide", finish.unchecked_ref()).ok()?;
    Some(api)
}

pub fn call(name: &str, arguments: &[&str]) -> Option<String> {
    API.with(|api| called(api.as_ref()?, name, arguments))
}
