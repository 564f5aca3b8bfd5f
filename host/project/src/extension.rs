//! Scratch's own extensions that need a device, a camera or a network.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extension {
    VideoSensing,
    FaceSensing,
    TextToSpeech,
    Translate,
    MakeyMakey,
    MicroBit,
    Ev3,
    WeDo,
    GoDirect,
    Boost,
}

impl Extension {
    /// Its name in the editor.
    pub fn title(self) -> &'static str {
        match self {
            Self::VideoSensing => "Video Sensing",
            Self::FaceSensing => "Face Sensing",
            Self::TextToSpeech => "Text to Speech",
            Self::Translate => "Translate",
            Self::MakeyMakey => "Makey Makey",
            Self::MicroBit => "micro:bit",
            Self::Ev3 => "LEGO MINDSTORMS EV3",
            Self::WeDo => "LEGO Education WeDo 2.0",
            Self::GoDirect => "Go Direct Force & Acceleration",
            Self::Boost => "LEGO BOOST",
        }
    }
}
