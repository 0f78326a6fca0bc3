//! Headless Chromium, driven with a mouse and keys through its DevTools protocol on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Scratch, installed};

const PATIENCE: Duration = Duration::from_secs(90);
/// It opens only the tests' own pages, so it needs no sandbox, and it can resolve no name.
const FLAGS: [&str; 9] = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

pub struct Chromium {
    child: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    /// Every exception, and all that the console has shown.
    pub console: Vec<Value>,
    _profile: Scratch,
}

impl Chromium {
    /// A browser with one blank tab, unless none is installed.
    pub fn start() -> Option<Self> {
        let program =
            ["chromium", "google-chrome"].into_iter().find(|name| installed(name) && installed("sh"))?;
        let profile = Scratch::new();
        let mut child = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh", program])
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", profile.path("profile")))
            .envs(["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"].map(|bus| (bus, "disabled:")))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap()).split(0).map_while(Result::ok);
        std::thread::spawn(move || {
            output
                .map(|bytes| serde_json::from_slice(&bytes).unwrap())
                .try_for_each(|message| sender.send(message).ok())
        });
        let mut browser =
            Self { child, messages, session: None, calls: 0, console: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let attach = json!({"targetId": target, "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.resize(1280, 720);
        Some(browser)
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        self.child.stdin.as_ref().unwrap().write_all(format!("{call}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect("Chromium answers");
            if message["id"] == self.calls {
                return message["result"].take();
            }
            if ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"]
                .iter()
                .any(|event| message["method"] == *event)
            {
                self.console.push(message);
            }
        }
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn open(&mut self, url: &str) {
        self.eval("window.left = true");
        self.call("Page.navigate", json!({"url": url}));
        self.wait_for("!window.left && document.readyState === 'complete'");
    }

    pub fn eval(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))["result"]["value"]
            .take()
    }

    /// The value of a script, once it is neither null nor false.
    #[track_caller]
    pub fn wait_for(&mut self, script: &str) -> Value {
        let started = Instant::now();
        loop {
            match self.eval(script) {
                Value::Null | Value::Bool(false) if started.elapsed() < PATIENCE => {
                    std::thread::sleep(Duration::from_millis(10))
                }
                Value::Null | Value::Bool(false) => {
                    panic!("never {script}\n{}\n{:?}", self.eval("document.body.innerText"), self.console)
                }
                value => return value,
            }
        }
    }

    /// Waits until the element with this id holds `text`.
    #[track_caller]
    pub fn expect(&mut self, id: &str, text: &str) {
        self.wait_for(&format!("document.getElementById('{id}').textContent.includes({})", json!(text)));
    }

    /// Clicks the first element of `selector` whose text begins with `text`, once there is one.
    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) {
        let middle = self.wait_for(&format!(
            "{{ const all = [...document.querySelectorAll('{selector}')];
                const found = all.find((one) => one.checkVisibility() && one.textContent.startsWith({}));
                found.scrollIntoView({{block: 'nearest', inline: 'nearest'}});
                const box = found.getBoundingClientRect();
                [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(text)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({"type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: &str) {
        let (text, code) = if key == "Enter" { ("\r", 13) } else { ("", 0) };
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code}),
            );
        }
    }
}

impl Drop for Chromium {
    /// It shuts down when its pipe closes.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
