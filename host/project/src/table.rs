//! The one table of blocks: every core block, and those of Scratch's own extensions.

use crate::Extension;

/// The palette that a block comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Motion,
    Looks,
    Sound,
    Events,
    Control,
    Sensing,
    Operators,
    Variables,
    Lists,
    Custom,
    Pen,
    Music,
    /// Its blocks are read and written, but not run.
    Extension(Extension),
}

/// A block's outline. A C-block is a `Stack` or `Cap` that has a [`SlotKind::Branch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Hat,
    Stack,
    /// Nothing fits below it, except for `stop other scripts`.
    Cap,
    Reporter,
    Boolean,
}

/// An input or field of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Its key in `project.json`.
    pub name: &'static str,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    Number,
    PositiveNumber,
    WholeNumber,
    Integer,
    Angle,
    Note,
    Color,
    Text,
    Condition,
    /// The mouth of a C-block.
    Branch,
    /// A menu that also takes reporters, with the opcode of its shadow block.
    Menu(&'static str),
    MessageMenu,
    /// A fixed menu, or a parameter's name.
    Field,
    VariableField,
    ListField,
    MessageField,
}

impl Opcode {
    /// The extension that it belongs to, unless it is a core block or one of pen or music.
    pub fn extension(self) -> Option<Extension> {
        if let Category::Extension(extension) = self.category() { Some(extension) } else { None }
    }

    /// Whether its menu lists the project's sprites.
    pub(crate) fn names_a_sprite(self) -> bool {
        use Opcode::{CreateClone, DistanceTo, GlideTo, GoTo, PointTowards, PropertyOf, Touching, WhenTouching};
        matches!(self, CreateClone | DistanceTo | GlideTo | GoTo | PointTowards | PropertyOf | Touching | WhenTouching)
    }

    /// Whether it is a C-block.
    pub fn has_mouth(self) -> bool {
        self.slots().iter().any(|slot| slot.kind == SlotKind::Branch)
    }
}

impl Category {
    /// Whether the editor has it without adding an extension.
    pub fn is_core(self) -> bool {
        !matches!(self, Self::Pen | Self::Music | Self::Extension(_))
    }
}

impl SlotKind {
    /// Whether it is stored among a block's fields, not its inputs.
    pub fn is_field(self) -> bool {
        matches!(self, Self::Field | Self::VariableField | Self::ListField | Self::MessageField)
    }

    /// Whether the editor lets only numbers be typed into it.
    pub fn is_number(self) -> bool {
        matches!(
            self,
            Self::Number | Self::PositiveNumber | Self::WholeNumber | Self::Integer | Self::Angle | Self::Note
        )
    }
}

macro_rules! blocks {
    ($($category:ident $(($extension:ident))? { $(
        $opcode:ident $name:literal $shape:ident $words:literal
        [$($slot:ident: $kind:ident $(($menu:literal))?),*]
    )* })*) => {
        /// A block that greenflag knows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Opcode { $($($opcode,)*)* }

        impl Opcode {
            pub const ALL: &[Self] = &[$($(Self::$opcode,)*)*];

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($($name => Some(Self::$opcode),)*)* _ => None }
            }

            /// Its name in `project.json`.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$opcode => $name,)*)* }
            }

            pub fn category(self) -> Category {
                match self { $($(Self::$opcode)|* => Category::$category $((Extension::$extension))?,)* }
            }

            pub fn shape(self) -> Shape {
                match self { $($(Self::$opcode => Shape::$shape,)*)* }
            }

            /// Its English words, with `_` for each slot but the branches.
            pub fn words(self) -> &'static str {
                match self { $($(Self::$opcode => $words,)*)* }
            }

            /// Its slots, in the order in which they are read.
            pub const fn slots(self) -> &'static [Slot] {
                match self { $($(Self::$opcode => &[
                    $(Slot { name: stringify!($slot), kind: SlotKind::$kind $(($menu))? }),*
                ],)*)* }
            }
        }
    };
}

blocks! {
    Motion {
        MoveSteps "motion_movesteps" Stack "move _ steps" [STEPS: Number]
        TurnRight "motion_turnright" Stack "turn right _ degrees" [DEGREES: Number]
        TurnLeft "motion_turnleft" Stack "turn left _ degrees" [DEGREES: Number]
        GoTo "motion_goto" Stack "go to _" [TO: Menu("motion_goto_menu")]
        GoToXy "motion_gotoxy" Stack "go to x: _ y: _" [X: Number, Y: Number]
        GlideTo "motion_glideto" Stack "glide _ secs to _" [SECS: Number, TO: Menu("motion_glideto_menu")]
        GlideToXy "motion_glidesecstoxy" Stack "glide _ secs to x: _ y: _" [SECS: Number, X: Number, Y: Number]
        PointInDirection "motion_pointindirection" Stack "point in direction _" [DIRECTION: Angle]
        PointTowards "motion_pointtowards" Stack "point towards _" [TOWARDS: Menu("motion_pointtowards_menu")]
        ChangeX "motion_changexby" Stack "change x by _" [DX: Number]
        SetX "motion_setx" Stack "set x to _" [X: Number]
        ChangeY "motion_changeyby" Stack "change y by _" [DY: Number]
        SetY "motion_sety" Stack "set y to _" [Y: Number]
        Bounce "motion_ifonedgebounce" Stack "if on edge, bounce" []
        SetRotationStyle "motion_setrotationstyle" Stack "set rotation style _" [STYLE: Field]
        XPosition "motion_xposition" Reporter "x position" []
        YPosition "motion_yposition" Reporter "y position" []
        Direction "motion_direction" Reporter "direction" []
        ScrollRight "motion_scroll_right" Stack "scroll right _" [DISTANCE: Number]
        ScrollUp "motion_scroll_up" Stack "scroll up _" [DISTANCE: Number]
        AlignScene "motion_align_scene" Stack "align scene _" [ALIGNMENT: Field]
        XScroll "motion_xscroll" Reporter "x scroll" []
        YScroll "motion_yscroll" Reporter "y scroll" []
    }
    Looks {
        SayFor "looks_sayforsecs" Stack "say _ for _ seconds" [MESSAGE: Text, SECS: Number]
        Say "looks_say" Stack "say _" [MESSAGE: Text]
        ThinkFor "looks_thinkforsecs" Stack "think _ for _ seconds" [MESSAGE: Text, SECS: Number]
        Think "looks_think" Stack "think _" [MESSAGE: Text]
        SwitchCostume "looks_switchcostumeto" Stack "switch costume to _" [COSTUME: Menu("looks_costume")]
        NextCostume "looks_nextcostume" Stack "next costume" []
        SwitchBackdrop "looks_switchbackdropto" Stack "switch backdrop to _" [BACKDROP: Menu("looks_backdrops")]
        SwitchBackdropAndWait "looks_switchbackdroptoandwait" Stack "switch backdrop to _ and wait" [BACKDROP: Menu("looks_backdrops")]
        NextBackdrop "looks_nextbackdrop" Stack "next backdrop" []
        ChangeSize "looks_changesizeby" Stack "change size by _" [CHANGE: Number]
        SetSize "looks_setsizeto" Stack "set size to _ %" [SIZE: Number]
        ChangeEffect "looks_changeeffectby" Stack "change _ effect by _" [EFFECT: Field, CHANGE: Number]
        SetEffect "looks_seteffectto" Stack "set _ effect to _" [EFFECT: Field, VALUE: Number]
        ClearEffects "looks_cleargraphiceffects" Stack "clear graphic effects" []
        Show "looks_show" Stack "show" []
        Hide "looks_hide" Stack "hide" []
        GoToLayer "looks_gotofrontback" Stack "go to _ layer" [FRONT_BACK: Field]
        MoveLayers "looks_goforwardbackwardlayers" Stack "go _ _ layers" [FORWARD_BACKWARD: Field, NUM: Integer]
        Costume "looks_costumenumbername" Reporter "costume _" [NUMBER_NAME: Field]
        Backdrop "looks_backdropnumbername" Reporter "backdrop _" [NUMBER_NAME: Field]
        Size "looks_size" Reporter "size" []
        HideAllSprites "looks_hideallsprites" Stack "hide all sprites" []
        ChangeStretch "looks_changestretchby" Stack "change stretch by _" [CHANGE: Number]
        SetStretch "looks_setstretchto" Stack "set stretch to _ %" [STRETCH: Number]
    }
    Sound {
        PlaySoundUntilDone "sound_playuntildone" Stack "play sound _ until done" [SOUND_MENU: Menu("sound_sounds_menu")]
        StartSound "sound_play" Stack "start sound _" [SOUND_MENU: Menu("sound_sounds_menu")]
        StopAllSounds "sound_stopallsounds" Stack "stop all sounds" []
        ChangeSoundEffect "sound_changeeffectby" Stack "change _ effect by _" [EFFECT: Field, VALUE: Number]
        SetSoundEffect "sound_seteffectto" Stack "set _ effect to _" [EFFECT: Field, VALUE: Number]
        ClearSoundEffects "sound_cleareffects" Stack "clear sound effects" []
        ChangeVolume "sound_changevolumeby" Stack "change volume by _" [VOLUME: Number]
        SetVolume "sound_setvolumeto" Stack "set volume to _ %" [VOLUME: Number]
        Volume "sound_volume" Reporter "volume" []
    }
    Events {
        WhenFlagClicked "event_whenflagclicked" Hat "when green flag clicked" []
        WhenKeyPressed "event_whenkeypressed" Hat "when _ key pressed" [KEY_OPTION: Field]
        WhenSpriteClicked "event_whenthisspriteclicked" Hat "when this sprite clicked" []
        WhenStageClicked "event_whenstageclicked" Hat "when stage clicked" []
        WhenBackdropSwitches "event_whenbackdropswitchesto" Hat "when backdrop switches to _" [BACKDROP: Field]
        WhenGreaterThan "event_whengreaterthan" Hat "when _ > _" [WHENGREATERTHANMENU: Field, VALUE: Number]
        WhenTouching "event_whentouchingobject" Hat "when this sprite touches _" [TOUCHINGOBJECTMENU: Menu("event_touchingobjectmenu")]
        WhenReceived "event_whenbroadcastreceived" Hat "when I receive _" [BROADCAST_OPTION: MessageField]
        Broadcast "event_broadcast" Stack "broadcast _" [BROADCAST_INPUT: MessageMenu]
        BroadcastAndWait "event_broadcastandwait" Stack "broadcast _ and wait" [BROADCAST_INPUT: MessageMenu]
    }
    Control {
        Wait "control_wait" Stack "wait _ seconds" [DURATION: PositiveNumber]
        Repeat "control_repeat" Stack "repeat _" [TIMES: WholeNumber, SUBSTACK: Branch]
        Forever "control_forever" Cap "forever" [SUBSTACK: Branch]
        If "control_if" Stack "if _ then" [CONDITION: Condition, SUBSTACK: Branch]
        IfElse "control_if_else" Stack "if _ then" [CONDITION: Condition, SUBSTACK: Branch, SUBSTACK2: Branch]
        WaitUntil "control_wait_until" Stack "wait until _" [CONDITION: Condition]
        RepeatUntil "control_repeat_until" Stack "repeat until _" [CONDITION: Condition, SUBSTACK: Branch]
        While "control_while" Stack "while _" [CONDITION: Condition, SUBSTACK: Branch]
        ForEach "control_for_each" Stack "for each _ in _" [VARIABLE: VariableField, VALUE: WholeNumber, SUBSTACK: Branch]
        AllAtOnce "control_all_at_once" Stack "all at once" [SUBSTACK: Branch]
        Stop "control_stop" Cap "stop _" [STOP_OPTION: Field]
        WhenCloned "control_start_as_clone" Hat "when I start as a clone" []
        CreateClone "control_create_clone_of" Stack "create clone of _" [CLONE_OPTION: Menu("control_create_clone_of_menu")]
        DeleteClone "control_delete_this_clone" Cap "delete this clone" []
        Counter "control_get_counter" Reporter "counter" []
        IncrementCounter "control_incr_counter" Stack "increment counter" []
        ClearCounter "control_clear_counter" Stack "clear counter" []
    }
    Sensing {
        Touching "sensing_touchingobject" Boolean "touching _ ?" [TOUCHINGOBJECTMENU: Menu("sensing_touchingobjectmenu")]
        TouchingColor "sensing_touchingcolor" Boolean "touching color _ ?" [COLOR: Color]
        ColorTouchingColor "sensing_coloristouchingcolor" Boolean "color _ is touching _ ?" [COLOR: Color, COLOR2: Color]
        DistanceTo "sensing_distanceto" Reporter "distance to _" [DISTANCETOMENU: Menu("sensing_distancetomenu")]
        Ask "sensing_askandwait" Stack "ask _ and wait" [QUESTION: Text]
        Answer "sensing_answer" Reporter "answer" []
        KeyPressed "sensing_keypressed" Boolean "key _ pressed?" [KEY_OPTION: Menu("sensing_keyoptions")]
        MouseDown "sensing_mousedown" Boolean "mouse down?" []
        MouseX "sensing_mousex" Reporter "mouse x" []
        MouseY "sensing_mousey" Reporter "mouse y" []
        SetDragMode "sensing_setdragmode" Stack "set drag mode _" [DRAG_MODE: Field]
        Loudness "sensing_loudness" Reporter "loudness" []
        Loud "sensing_loud" Boolean "loud?" []
        Timer "sensing_timer" Reporter "timer" []
        ResetTimer "sensing_resettimer" Stack "reset timer" []
        PropertyOf "sensing_of" Reporter "_ of _" [PROPERTY: Field, OBJECT: Menu("sensing_of_object_menu")]
        Current "sensing_current" Reporter "current _" [CURRENTMENU: Field]
        DaysSince2000 "sensing_dayssince2000" Reporter "days since 2000" []
        Online "sensing_online" Boolean "online?" []
        Username "sensing_username" Reporter "username" []
        UserId "sensing_userid" Reporter "user id" []
    }
    Operators {
        Add "operator_add" Reporter "_ + _" [NUM1: Number, NUM2: Number]
        Subtract "operator_subtract" Reporter "_ - _" [NUM1: Number, NUM2: Number]
        Multiply "operator_multiply" Reporter "_ * _" [NUM1: Number, NUM2: Number]
        Divide "operator_divide" Reporter "_ / _" [NUM1: Number, NUM2: Number]
        Random "operator_random" Reporter "pick random _ to _" [FROM: Number, TO: Number]
        GreaterThan "operator_gt" Boolean "_ > _" [OPERAND1: Text, OPERAND2: Text]
        LessThan "operator_lt" Boolean "_ < _" [OPERAND1: Text, OPERAND2: Text]
        Equals "operator_equals" Boolean "_ = _" [OPERAND1: Text, OPERAND2: Text]
        And "operator_and" Boolean "_ and _" [OPERAND1: Condition, OPERAND2: Condition]
        Or "operator_or" Boolean "_ or _" [OPERAND1: Condition, OPERAND2: Condition]
        Not "operator_not" Boolean "not _" [OPERAND: Condition]
        Join "operator_join" Reporter "join _ _" [STRING1: Text, STRING2: Text]
        LetterOf "operator_letter_of" Reporter "letter _ of _" [LETTER: WholeNumber, STRING: Text]
        Length "operator_length" Reporter "length of _" [STRING: Text]
        Contains "operator_contains" Boolean "_ contains _ ?" [STRING1: Text, STRING2: Text]
        Mod "operator_mod" Reporter "_ mod _" [NUM1: Number, NUM2: Number]
        Round "operator_round" Reporter "round _" [NUM: Number]
        MathFunction "operator_mathop" Reporter "_ of _" [OPERATOR: Field, NUM: Number]
    }
    Variables {
        Variable "data_variable" Reporter "_" [VARIABLE: VariableField]
        SetVariable "data_setvariableto" Stack "set _ to _" [VARIABLE: VariableField, VALUE: Text]
        ChangeVariable "data_changevariableby" Stack "change _ by _" [VARIABLE: VariableField, VALUE: Number]
        ShowVariable "data_showvariable" Stack "show variable _" [VARIABLE: VariableField]
        HideVariable "data_hidevariable" Stack "hide variable _" [VARIABLE: VariableField]
    }
    Lists {
        ListContents "data_listcontents" Reporter "_" [LIST: ListField]
        AddToList "data_addtolist" Stack "add _ to _" [ITEM: Text, LIST: ListField]
        DeleteItem "data_deleteoflist" Stack "delete _ of _" [INDEX: Integer, LIST: ListField]
        DeleteAll "data_deletealloflist" Stack "delete all of _" [LIST: ListField]
        InsertItem "data_insertatlist" Stack "insert _ at _ of _" [ITEM: Text, INDEX: Integer, LIST: ListField]
        ReplaceItem "data_replaceitemoflist" Stack "replace item _ of _ with _" [INDEX: Integer, LIST: ListField, ITEM: Text]
        Item "data_itemoflist" Reporter "item _ of _" [INDEX: Integer, LIST: ListField]
        ItemNumber "data_itemnumoflist" Reporter "item # of _ in _" [ITEM: Text, LIST: ListField]
        ListLength "data_lengthoflist" Reporter "length of _" [LIST: ListField]
        ListContains "data_listcontainsitem" Boolean "_ contains _ ?" [LIST: ListField, ITEM: Text]
        ShowList "data_showlist" Stack "show list _" [LIST: ListField]
        HideList "data_hidelist" Stack "hide list _" [LIST: ListField]
    }
    Custom {
        Define "procedures_definition" Hat "define" []
        Call "procedures_call" Stack "" []
        Parameter "argument_reporter_string_number" Reporter "_" [VALUE: Field]
        BooleanParameter "argument_reporter_boolean" Boolean "_" [VALUE: Field]
    }
    Pen {
        EraseAll "pen_clear" Stack "erase all" []
        Stamp "pen_stamp" Stack "stamp" []
        PenDown "pen_penDown" Stack "pen down" []
        PenUp "pen_penUp" Stack "pen up" []
        SetPenColor "pen_setPenColorToColor" Stack "set pen color to _" [COLOR: Color]
        ChangePenParameter "pen_changePenColorParamBy" Stack "change pen _ by _" [COLOR_PARAM: Menu("pen_menu_colorParam"), VALUE: Number]
        SetPenParameter "pen_setPenColorParamTo" Stack "set pen _ to _" [COLOR_PARAM: Menu("pen_menu_colorParam"), VALUE: Number]
        ChangePenSize "pen_changePenSizeBy" Stack "change pen size by _" [SIZE: Number]
        SetPenSize "pen_setPenSizeTo" Stack "set pen size to _" [SIZE: Number]
        SetPenShade "pen_setPenShadeToNumber" Stack "set pen shade to _" [SHADE: Number]
        ChangePenShade "pen_changePenShadeBy" Stack "change pen shade by _" [SHADE: Number]
        SetPenHue "pen_setPenHueToNumber" Stack "set pen hue to _" [HUE: Number]
        ChangePenHue "pen_changePenHueBy" Stack "change pen color by _" [HUE: Number]
    }
    Music {
        PlayDrum "music_playDrumForBeats" Stack "play drum _ for _ beats" [DRUM: Menu("music_menu_DRUM"), BEATS: Number]
        PlayMidiDrum "music_midiPlayDrumForBeats" Stack "play midi drum _ for _ beats" [DRUM: Menu("music_menu_DRUM"), BEATS: Number]
        Rest "music_restForBeats" Stack "rest for _ beats" [BEATS: Number]
        PlayNote "music_playNoteForBeats" Stack "play note _ for _ beats" [NOTE: Note, BEATS: Number]
        SetInstrument "music_setInstrument" Stack "set instrument to _" [INSTRUMENT: Menu("music_menu_INSTRUMENT")]
        SetMidiInstrument "music_midiSetInstrument" Stack "set midi instrument to _" [INSTRUMENT: Number]
        SetTempo "music_setTempo" Stack "set tempo to _" [TEMPO: Number]
        ChangeTempo "music_changeTempo" Stack "change tempo by _" [TEMPO: Number]
        Tempo "music_getTempo" Reporter "tempo" []
    }
    // Of two blocks with the same words the earlier is meant, so these are in the order that renderers use.
    Extension(VideoSensing) {
        WhenVideoMotion "videoSensing_whenMotionGreaterThan" Hat "when video motion > _" [REFERENCE: Number]
        VideoOn "videoSensing_videoOn" Reporter "video _ on _" [ATTRIBUTE: Menu("videoSensing_menu_ATTRIBUTE"), SUBJECT: Menu("videoSensing_menu_SUBJECT")]
        TurnVideo "videoSensing_videoToggle" Stack "turn video _" [VIDEO_STATE: Menu("videoSensing_menu_VIDEO_STATE")]
        SetVideoTransparency "videoSensing_setVideoTransparency" Stack "set video transparency to _" [TRANSPARENCY: Number]
    }
    Extension(FaceSensing) {
        GoToFacePart "faceSensing_goToPart" Stack "go to _" [PART: Field]
        PointInFaceTilt "faceSensing_pointInFaceTiltDirection" Stack "point in direction of face tilt" []
        SetSizeToFaceSize "faceSensing_setSizeToFaceSize" Stack "set size to face size" []
        WhenFaceTilts "faceSensing_whenTilted" Hat "when face tilts _" [DIRECTION: Field]
        WhenTouchingFacePart "faceSensing_whenSpriteTouchesPart" Hat "when this sprite touches a _" [PART: Field]
        WhenFaceDetected "faceSensing_whenFaceDetected" Hat "when a face is detected" []
        FaceDetected "faceSensing_faceIsDetected" Boolean "a face is detected?" []
        FaceTilt "faceSensing_faceTilt" Reporter "face tilt" []
        FaceSize "faceSensing_faceSize" Reporter "face size" []
    }
    Extension(TextToSpeech) {
        Speak "text2speech_speakAndWait" Stack "speak _" [WORDS: Text]
        SetVoice "text2speech_setVoice" Stack "set voice to _" [VOICE: Menu("text2speech_menu_voices")]
        SetSpokenLanguage "text2speech_setLanguage" Stack "set language to _" [LANGUAGE: Menu("text2speech_menu_languages")]
    }
    Extension(Translate) {
        Translate "translate_getTranslate" Reporter "translate _ to _" [WORDS: Text, LANGUAGE: Menu("translate_menu_languages")]
        ViewerLanguage "translate_getViewerLanguage" Reporter "language" []
    }
    Extension(MakeyMakey) {
        MakeyWhenKeyPressed "makeymakey_whenMakeyKeyPressed" Hat "when _ key pressed" [KEY: Menu("makeymakey_menu_KEY")]
        MakeyWhenPressedInOrder "makeymakey_whenCodePressed" Hat "when _ pressed in order" [SEQUENCE: Menu("makeymakey_menu_SEQUENCE")]
    }
    Extension(MicroBit) {
        MicroBitWhenButton "microbit_whenButtonPressed" Hat "when _ button pressed" [BTN: Menu("microbit_menu_buttons")]
        MicroBitButtonPressed "microbit_isButtonPressed" Boolean "_ button pressed?" [BTN: Menu("microbit_menu_buttons")]
        MicroBitWhenGesture "microbit_whenGesture" Hat "when _" [GESTURE: Menu("microbit_menu_gestures")]
        MicroBitDisplay "microbit_displaySymbol" Stack "display _" [MATRIX: Menu("matrix")]
        MicroBitDisplayText "microbit_displayText" Stack "display text _" [TEXT: Text]
        MicroBitClearDisplay "microbit_displayClear" Stack "clear display" []
        MicroBitWhenTilted "microbit_whenTilted" Hat "when tilted _" [DIRECTION: Menu("microbit_menu_tiltDirectionAny")]
        MicroBitTilted "microbit_isTilted" Boolean "tilted _ ?" [DIRECTION: Menu("microbit_menu_tiltDirectionAny")]
        MicroBitTiltAngle "microbit_getTiltAngle" Reporter "tilt angle _" [DIRECTION: Menu("microbit_menu_tiltDirection")]
        MicroBitWhenPin "microbit_whenPinConnected" Hat "when pin _ connected" [PIN: Menu("microbit_menu_touchPins")]
    }
    Extension(Ev3) {
        Ev3TurnThisWay "ev3_motorTurnClockwise" Stack "motor _ turn this way for _ seconds" [PORT: Menu("ev3_menu_motorPorts"), TIME: Number]
        Ev3TurnThatWay "ev3_motorTurnCounterClockwise" Stack "motor _ turn that way for _ seconds" [PORT: Menu("ev3_menu_motorPorts"), TIME: Number]
        Ev3SetPower "ev3_motorSetPower" Stack "motor _ set power _ %" [PORT: Menu("ev3_menu_motorPorts"), POWER: Number]
        Ev3MotorPosition "ev3_getMotorPosition" Reporter "motor _ position" [PORT: Menu("ev3_menu_motorPorts")]
        Ev3WhenButton "ev3_whenButtonPressed" Hat "when button _ pressed" [PORT: Menu("ev3_menu_sensorPorts")]
        Ev3WhenDistance "ev3_whenDistanceLessThan" Hat "when distance < _" [DISTANCE: Number]
        Ev3WhenBrightness "ev3_whenBrightnessLessThan" Hat "when brightness < _" [DISTANCE: Number]
        Ev3ButtonPressed "ev3_buttonPressed" Boolean "button _ pressed?" [PORT: Menu("ev3_menu_sensorPorts")]
        Ev3Distance "ev3_getDistance" Reporter "distance" []
        Ev3Brightness "ev3_getBrightness" Reporter "brightness" []
        Ev3Beep "ev3_beep" Stack "beep note _ for _ secs" [NOTE: Note, TIME: Number]
    }
    Extension(WeDo) {
        WeDoMotorOnFor "wedo2_motorOnFor" Stack "turn _ on for _ seconds" [MOTOR_ID: Menu("wedo2_menu_MOTOR_ID"), DURATION: Number]
        WeDoMotorOn "wedo2_motorOn" Stack "turn _ on" [MOTOR_ID: Menu("wedo2_menu_MOTOR_ID")]
        WeDoMotorOff "wedo2_motorOff" Stack "turn _ off" [MOTOR_ID: Menu("wedo2_menu_MOTOR_ID")]
        WeDoSetPower "wedo2_startMotorPower" Stack "set _ power to _" [MOTOR_ID: Menu("wedo2_menu_MOTOR_ID"), POWER: Number]
        WeDoSetDirection "wedo2_setMotorDirection" Stack "set _ direction to _" [MOTOR_ID: Menu("wedo2_menu_MOTOR_ID"), MOTOR_DIRECTION: Menu("wedo2_menu_MOTOR_DIRECTION")]
        WeDoSetLight "wedo2_setLightHue" Stack "set light color to _" [HUE: Number]
        WeDoPlayNote "wedo2_playNoteFor" Stack "play note _ for _ seconds" [NOTE: Number, DURATION: Number]
        WeDoWhenDistance "wedo2_whenDistance" Hat "when distance _ _" [OP: Menu("wedo2_menu_OP"), REFERENCE: Number]
        WeDoWhenTilted "wedo2_whenTilted" Hat "when tilted _" [TILT_DIRECTION_ANY: Menu("wedo2_menu_TILT_DIRECTION_ANY")]
        WeDoDistance "wedo2_getDistance" Reporter "distance" []
        WeDoTilted "wedo2_isTilted" Boolean "tilted _ ?" [TILT_DIRECTION_ANY: Menu("wedo2_menu_TILT_DIRECTION_ANY")]
        WeDoTiltAngle "wedo2_getTiltAngle" Reporter "tilt angle _" [TILT_DIRECTION: Menu("wedo2_menu_TILT_DIRECTION")]
    }
    Extension(GoDirect) {
        GoDirectWhenGesture "gdxfor_whenGesture" Hat "when _" [GESTURE: Menu("gdxfor_menu_gestureOptions")]
        GoDirectWhenForce "gdxfor_whenForcePushedOrPulled" Hat "when force sensor _" [PUSH_PULL: Menu("gdxfor_menu_pushPullOptions")]
        GoDirectForce "gdxfor_getForce" Reporter "force" []
        GoDirectWhenTilted "gdxfor_whenTilted" Hat "when tilted _" [TILT: Menu("gdxfor_menu_tiltAnyOptions")]
        GoDirectTilted "gdxfor_isTilted" Boolean "tilted _ ?" [TILT: Menu("gdxfor_menu_tiltAnyOptions")]
        GoDirectTiltAngle "gdxfor_getTilt" Reporter "tilt angle _" [TILT: Menu("gdxfor_menu_tiltOptions")]
        GoDirectFalling "gdxfor_isFreeFalling" Boolean "falling?" []
        GoDirectSpinSpeed "gdxfor_getSpinSpeed" Reporter "spin speed _" [DIRECTION: Menu("gdxfor_menu_axisOptions")]
        GoDirectAcceleration "gdxfor_getAcceleration" Reporter "acceleration _" [DIRECTION: Menu("gdxfor_menu_axisOptions")]
    }
    Extension(Boost) {
        BoostMotorOnFor "boost_motorOnFor" Stack "turn motor _ for _ seconds" [MOTOR_ID: Menu("boost_menu_MOTOR_ID"), DURATION: Number]
        BoostMotorRotations "boost_motorOnForRotation" Stack "turn motor _ for _ rotations" [MOTOR_ID: Menu("boost_menu_MOTOR_ID"), ROTATION: Number]
        BoostMotorOn "boost_motorOn" Stack "turn motor _ on" [MOTOR_ID: Menu("boost_menu_MOTOR_ID")]
        BoostMotorOff "boost_motorOff" Stack "turn motor _ off" [MOTOR_ID: Menu("boost_menu_MOTOR_ID")]
        BoostSetSpeed "boost_setMotorPower" Stack "set motor _ speed to _ %" [MOTOR_ID: Menu("boost_menu_MOTOR_ID"), POWER: Number]
        BoostSetDirection "boost_setMotorDirection" Stack "set motor _ direction _" [MOTOR_ID: Menu("boost_menu_MOTOR_ID"), MOTOR_DIRECTION: Menu("boost_menu_MOTOR_DIRECTION")]
        BoostMotorPosition "boost_getMotorPosition" Reporter "motor _ position" [MOTOR_REPORTER_ID: Menu("boost_menu_MOTOR_REPORTER_ID")]
        BoostWhenColor "boost_whenColor" Hat "when _ brick seen" [COLOR: Menu("boost_menu_COLOR")]
        BoostSeeingColor "boost_seeingColor" Boolean "seeing _ brick?" [COLOR: Menu("boost_menu_COLOR")]
        BoostWhenTilted "boost_whenTilted" Hat "when tilted _" [TILT_DIRECTION_ANY: Menu("boost_menu_TILT_DIRECTION_ANY")]
        BoostTiltAngle "boost_getTiltAngle" Reporter "tilt angle _" [TILT_DIRECTION: Menu("boost_menu_TILT_DIRECTION")]
        BoostSetLight "boost_setLightHue" Stack "set light color to _" [HUE: Number]
    }
}
