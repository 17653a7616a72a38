<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.context.focus_marker.FocusMarker</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>FocusMarker</name>
    <description>Marks the parts of an answer that address the question (Meurers et al. 2011, section 5).

These are the alternatives that it accepts or rejects, its yes or no, and the phrases that fill the gap of a
wh-question. Mapped to the view of the targets, it marks each target.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
          <type>cas_pipeline.type.QuestionType</type>
          <type>cas_pipeline.type.QuestionPart</type>
          <type>cas_pipeline.type.Alternative</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Focus</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.AlternativeMention</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Polarity</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
