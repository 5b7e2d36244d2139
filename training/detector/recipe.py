"""The detector's settings. The shared ones are the student's; each earlier stage has its own."""

from pydantic import Field, PositiveInt

from zero_shot_absa.training.recipe import Recipe


class GraphRecipe(Recipe):
    """The R-GCN. A batch is a sample of edges."""

    backbone: str = ""
    max_steps: PositiveInt | None = 200
    batch_size: PositiveInt = 12_000
    head_learning_rate: float = Field(0.02, gt=0)
    weight_decay: float = Field(0.0, ge=0)
    validate_every: PositiveInt | None = 100
    size: PositiveInt = 64
    bases: PositiveInt = 4
    layers: PositiveInt = 1
    negatives: PositiveInt = 256


class TeacherRecipe(Recipe):
    """The teacher of equations 3 to 5."""

    backbone: str = ""
    max_steps: PositiveInt | None = 200
    batch_size: PositiveInt = 128
    head_learning_rate: float = Field(1e-3, gt=0)
    weight_decay: float = Field(0.0, ge=0)
    misc_vectors: PositiveInt = 20
    sharpness: float = Field(10.0, gt=0)
    temperature: float = Field(0.1, gt=0)
    anchor: float = Field(10.0, ge=0)
    knowledge_weight: float = Field(0.3, gt=0)


class DetectorRecipe(Recipe):
    """The whole run's settings."""

    seeds: str | None = None
    graph: str | None = None
    segments: PositiveInt = 30_000
    tagger_weight: float = Field(0.0, ge=0, le=1)
    graph_stage: GraphRecipe = GraphRecipe.model_validate({})
    teacher_stage: TeacherRecipe = TeacherRecipe.model_validate({})
