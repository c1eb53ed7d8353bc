from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Text(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...

class Pair(_message.Message):
    __slots__ = ("first", "second")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    first: str
    second: str
    def __init__(self, first: _Optional[str] = ..., second: _Optional[str] = ...) -> None: ...

class Context(_message.Message):
    __slots__ = ("before", "slot", "after")
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    SLOT_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    before: str
    slot: str
    after: str
    def __init__(self, before: _Optional[str] = ..., slot: _Optional[str] = ..., after: _Optional[str] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("premises", "conclusion")
    PREMISES_FIELD_NUMBER: _ClassVar[int]
    CONCLUSION_FIELD_NUMBER: _ClassVar[int]
    premises: _containers.RepeatedScalarFieldContainer[str]
    conclusion: str
    def __init__(self, premises: _Optional[_Iterable[str]] = ..., conclusion: _Optional[str] = ...) -> None: ...

class TextRequest(_message.Message):
    __slots__ = ("questions", "fingerprint")
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    questions: _containers.RepeatedCompositeFieldContainer[Text]
    fingerprint: str
    def __init__(self, questions: _Optional[_Iterable[_Union[Text, _Mapping]]] = ..., fingerprint: _Optional[str] = ...) -> None: ...

class PairRequest(_message.Message):
    __slots__ = ("questions", "fingerprint")
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    questions: _containers.RepeatedCompositeFieldContainer[Pair]
    fingerprint: str
    def __init__(self, questions: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., fingerprint: _Optional[str] = ...) -> None: ...

class ContextRequest(_message.Message):
    __slots__ = ("questions", "fingerprint")
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    questions: _containers.RepeatedCompositeFieldContainer[Context]
    fingerprint: str
    def __init__(self, questions: _Optional[_Iterable[_Union[Context, _Mapping]]] = ..., fingerprint: _Optional[str] = ...) -> None: ...

class StepRequest(_message.Message):
    __slots__ = ("questions", "fingerprint")
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    questions: _containers.RepeatedCompositeFieldContainer[Step]
    fingerprint: str
    def __init__(self, questions: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., fingerprint: _Optional[str] = ...) -> None: ...

class Chunks(_message.Message):
    __slots__ = ("chunks",)
    CHUNKS_FIELD_NUMBER: _ClassVar[int]
    chunks: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, chunks: _Optional[_Iterable[str]] = ...) -> None: ...

class Vector(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, values: _Optional[_Iterable[float]] = ...) -> None: ...

class Score(_message.Message):
    __slots__ = ("value",)
    VALUE_FIELD_NUMBER: _ClassVar[int]
    value: float
    def __init__(self, value: _Optional[float] = ...) -> None: ...

class ChunksReply(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[Chunks]
    def __init__(self, answers: _Optional[_Iterable[_Union[Chunks, _Mapping]]] = ...) -> None: ...

class VectorReply(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[Vector]
    def __init__(self, answers: _Optional[_Iterable[_Union[Vector, _Mapping]]] = ...) -> None: ...

class ScoreReply(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[Score]
    def __init__(self, answers: _Optional[_Iterable[_Union[Score, _Mapping]]] = ...) -> None: ...

class DescribeRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Description(_message.Message):
    __slots__ = ("role", "fingerprint", "max_questions", "max_characters")
    ROLE_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    MAX_QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_CHARACTERS_FIELD_NUMBER: _ClassVar[int]
    role: str
    fingerprint: str
    max_questions: int
    max_characters: int
    def __init__(self, role: _Optional[str] = ..., fingerprint: _Optional[str] = ..., max_questions: _Optional[int] = ..., max_characters: _Optional[int] = ...) -> None: ...
