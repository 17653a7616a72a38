<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>weighting</name>
  <description>Features that weight alignments (Rudzewitz 2015).</description>
  <imports>
    <import name="cas_pipeline.typesystem.assessment"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.PosFeatures</name>
      <description>The aligned share of each group of parts of speech.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.TfIdfFeatures</name>
      <description>The summed tf.idf weights of the aligned words.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.QuestionFeatures</name>
      <description>An indicator for each question type.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.FocusFeatures</name>
      <description>Whether answer and target make the same choice.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
